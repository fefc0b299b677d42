import { ADDRESS as A, connect, handshake, query, request } from '../../support/measurements.js';

const reach = (host: string, ...ports: number[]) => ({
  queries: [query(host, [A])],
  tcp_connect: ports.map((port) => connect(A, port)),
});
const shake = handshake(`${A}:443`, 'a.example');
const sent = ['GET / HTTP/abc\n\r', 'ABCD / HTTP/1.1\n\r'];
const echoed = (headers_dict: object) => ({
  requests: [
    {
      request: { method: 'geT', headers: { hOst: 'a' } },
      response: { body: JSON.stringify({ headers_dict, request_line: 'geT / HTTP/1.1' }) },
    },
  ],
});

export const CASES: [string, string, object, object[]][] = [
  [
    'web_connectivity',
    'names a connect by the input',
    { tcp_connect: [connect(A, 443)] },
    [{ hostname: 'a.example', redirect_depth: 0 }],
  ],
  [
    'whatsapp',
    'gives a second connect its name and target',
    reach('e12.whatsapp.net', 443, 5222),
    [{ port: 443 }, { port: 5222, target_id: 'whatsapp/endpoints' }],
  ],
  [
    'telegram',
    'keeps the web client out of the pool',
    { ...reach('web.telegram.org', 80, 443), requests: [request('http://192.88.99.7/')] },
    [{ target_id: 'telegram/web' }, { target_id: 'telegram/web' }, { target_id: 'telegram/dc_pool' }],
  ],
  ['signal', 'knows its numbered CDNs', reach('cdn2.signal.org', 443), [{ target_id: 'signal/cdn' }]],
  [
    'facebook_messenger',
    'reads a failure of false as none',
    { ...reach('b-api.facebook.com'), tcp_connect: [{ ip: A, port: 443, status: { failure: false, success: true } }] },
    [{ target_id: 'facebook_messenger/b_api', tcp_failure: null, tcp_success: 1 }],
  ],
  [
    'tor',
    "keeps a scrubbed bridge and its protocol's failure",
    { targets: { b: { target_protocol: 'obfs4', failure: 'eof_error', tcp_connect: [connect('[scrubbed]', 0)] } } },
    [{ target_id: 'b', ip: 'scrubbed', target_protocol: 'obfs4', target_failure: 'eof_error' }],
  ],
  [
    'dnscheck',
    'matches within a lookup only',
    { bootstrap: reach('dns.example'), lookups: { 'dot://x': { tcp_connect: [connect(A, 853)] } } },
    [{ port: null }, { port: 853 }],
  ],
  [
    'urlgetter',
    'reads a base64 body and header',
    {
      requests: [
        request('http://a.example/', {
          body: { format: 'base64', data: btoa('\xffBlocked by order') },
          headers: { Server: { format: 'base64', data: btoa('caf\xe9') } },
        }),
      ],
    },
    [{ http_response_body_length: 17, http_response_header_server: 'café', http_fingerprints: ['page'] }],
  ],
  [
    'stun_reachability',
    'keeps the outcome',
    { ...reach('stun.example'), endpoint: 'stun.example:3478', failure: 'generic_timeout_error' },
    [{ port: 3478, target_protocol: 'stun', target_failure: 'generic_timeout_error' }],
  ],
  [
    'echcheck',
    'keeps the connects of 0.3.0',
    { tcp_connects: [connect(A, 443)], tls_handshakes: [shake] },
    [{ tcp_success: 1, tls_version: 'TLSv1.3' }],
  ],
  [
    'echcheck',
    'reads the two handshakes of 0.1',
    { control: shake, target: shake },
    [{ tls_echconfig: '' }, { tls_echconfig: 'GREASE' }],
  ],
  [
    'browser_web',
    'has no failure when ok, and counts in seconds',
    { result: 'ok', load_time_ms: 250 },
    [{ http_failure: null, http_runtime: 0.25, hostname: 'a.example' }],
  ],
  [
    'psiphon',
    'marks what went through the tunnel',
    { bootstrap_time: 5, failure: null, requests: [request('https://a.example/')] },
    [{ target_protocol: 'psiphon', target_failure: null }, { tags: ['tunnel'] }],
  ],
  [
    'riseupvpn',
    'tells the API from gateways',
    { ...reach('api.example'), tcp_connect: [connect('192.88.99.7', 1194)] },
    [{ target_id: 'riseupvpn/api' }, { target_id: 'riseupvpn/gateways' }],
  ],
  [
    'sni_blocking',
    'keeps the helper and the name under test',
    {
      target: {
        ...reach('helper.example', 443),
        sni: 'b.example',
        tls_handshakes: [{ address: `${A}:443`, failure: 'connection_reset' }],
      },
    },
    [{ hostname: 'helper.example', tls_server_name: 'b.example', target_id: 'sni_blocking/target' }],
  ],
  [
    'openvpn',
    'reads handshakes over TCP and UDP',
    {
      tcp_connect: [connect(A, 1194)],
      openvpn_handshake: ['udp', 'tcp'].map((transport) => ({
        ip: A,
        port: 1194,
        transport,
        provider: 'p',
        failure: transport === 'udp' ? 'eof_error' : null,
      })),
    },
    [
      { tcp_success: 1, target_failure: null },
      { target_id: 'openvpn/p', target_failure: 'eof_error' },
    ],
  ],
  [
    'http_invalid_request_line',
    'files a changed echo by its shape',
    { sent, received: ['HTTP/1.1 400', sent[1]] },
    [{ hirl_sent_3: sent[0], hirl_received_3: 'HTTP/1.1 400', hirl_failure: 'missing_received_2' }],
  ],
  [
    'http_header_field_manipulation',
    'finds nothing in a true echo',
    echoed({ hOst: ['a'], Connection: ['close'] }),
    [{ hfm_success: 1, hfm_diff: null }],
  ],
  [
    'http_header_field_manipulation',
    "shows tampering without the client's address",
    echoed({ Host: ['a'], 'X-Forwarded-For': ['192.88.99.200'] }),
    [{ hfm_diff: '{"removed":["hOst: a"],"added":["Host: a","X-Forwarded-For: [scrubbed]"]}' }],
  ],
  [
    'web_connectivity',
    "takes an old probe's failed lookup from its summary",
    {
      queries: [],
      dns_experiment_failure: 'dns_server_failure',
      requests: [request('https://a.example/', {}, { failure: 'dns_lookup_error', response: null })],
    },
    [{ http_failure: 'dns_lookup_error' }, { hostname: 'a.example', dns_failure: 'dns_server_failure' }],
  ],
  [
    'web_connectivity',
    'puts it on a query that has no answer',
    { queries: [query('a.example', [])], dns_experiment_failure: 'dns_name_error' },
    [{ dns_query_type: 'A', dns_failure: 'dns_name_error' }],
  ],
  [
    'web_connectivity',
    'adds the request that failed after a redirect',
    {
      requests: [request('https://a.example/', { code: 302, headers: { Location: '//b.example/x' } })],
      http_experiment_failure: 'connection_reset',
    },
    [{ http_failure: null }, { hostname: 'b.example', redirect_depth: 1, http_failure: 'connection_reset' }],
  ],
  [
    'web_connectivity',
    'times the fetch of 0.4',
    { requests: [request('https://a.example/')], x_http_runtime: 28e9 },
    [{ http_fetch_time: 28 }],
  ],
  [
    'tor',
    'reads targets in a list',
    { targets: [{ target_address: `${A}:80`, target_protocol: 'obfs4', tcp_connect: [connect(A, 80)] }] },
    [{ target_id: `${A}:80`, tcp_success: 1 }],
  ],
  [
    'psiphon',
    "reads ooniprobe 2's flags",
    { psiphon_found: true, bootstrapped_success: false },
    [{ target_id: 'psiphon/tunnel', target_failure: 'bootstrap_failed' }],
  ],
  [
    'vanilla_tor',
    "reads ooniprobe 2's error",
    { success: false, error: 'timeout-reached', tor_progress: 5 },
    [{ target_id: 'vanilla_tor/bootstrap', target_failure: 'generic_timeout_error' }],
  ],
  ['torsf', 'has only a time when all went well', { bootstrap_time: 79, failure: null }, [{ target_failure: null }]],
  ['tcpping', 'has a row for each ping', { pings: [{ tcp_connect: connect(A, 443) }] }, [{ ip: A, tcp_success: 1 }]],
  [
    'tlsping',
    "joins a ping's connect and handshake",
    { pings: [{ tcp_connect: connect(A, 443), tls_handshake: { ...shake, t0: 0.125 } }] },
    [{ tcp_success: 1, tls_server_name: 'a.example', tls_handshake_time: 0.125 }],
  ],
  ['simplequicping', 'is over UDP', { pings: [{ quic_handshake: shake }] }, [{ ip: A, tls_network: 'udp' }]],
  [
    'quicping',
    'fails when nothing answers',
    { domain: 'a.example', pings: [{ responses: [{}] }, { responses: null }] },
    [{ hostname: 'a.example', target_failure: null }, { target_failure: 'generic_timeout_error' }],
  ],
  [
    'dnsping',
    'keeps the answers',
    { pings: [{ query: query('a.example', [A], { engine: 'udp' }) }] },
    [{ dns_answer: A, dns_engine: 'udp' }],
  ],
  [
    'tlsmiddlebox',
    'marks the handshakes that were meant to expire',
    { iterative_trace: [{ target_trace: { iterations: [1, 2].map((ttl) => ({ ttl, handshake: shake })) } }] },
    [{ tags: ['ttl=1', 'ttl_limited'] }, { tags: ['ttl=2'], target_id: 'tlsmiddlebox/target' }],
  ],
  [
    'http_requests',
    "leaves out what went through Tor, and files a failed lookup's failure",
    {
      requests: [
        { request: { url: 'https://a.example/', tor: { is_tor: false } }, failure: 'dns_lookup_error' },
        { request: { url: 'https://a.example/', tor: { is_tor: true } }, response: { code: 200 } },
      ],
    },
    [{ http_failure: 'dns_lookup_error' }, { dns_failure: 'dns_lookup_error' }],
  ],
  [
    'dns_consistency',
    'reads both spellings of a query',
    {
      control_resolver: '192.88.99.53:53',
      queries: [
        { ...query('a.example', [A]), resolver_hostname: '192.88.99.53', resolver_port: 53 },
        { query: "[Query('a.example', 1, 1)]", addrs: [A], answers: [['<RR>']], resolver: ['192.88.99.54', 53] },
      ],
    },
    [
      { dns_engine: 'udp', tags: ['control'] },
      { hostname: 'a.example', ip: A, dns_engine_resolver_address: '192.88.99.54:53', tags: [] },
    ],
  ],
];
