import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NETTESTS } from '../../../functions/observations/nettests/registry.js';
import {
  ADDRESS as A,
  connect,
  handshake,
  measurement,
  query,
  request,
  webMeasurement,
} from '../../support/measurements.js';
import { hasRealData, realData } from '../../support/services.js';
import { rowsOf } from './observing.js';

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

const CASES: [string, string, object, object[]][] = [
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
];

/** Replaces the nth value of a JSON tree. */
function withValue(tree: unknown, nth: number, value: unknown) {
  let seen = 0;
  return JSON.parse(JSON.stringify(tree, (_, old) => (seen++ === nth ? value : old)));
}

describe('nettests', () => {
  it.each(CASES)('%s %s', (name, _, keys, expected) => {
    const { web, middlebox } = rowsOf(measurement(name, keys, { input: 'https://a.example/' }));
    expect([...web, ...middlebox]).toMatchObject(expected);
  });

  it('has a case for each', () => {
    expect(new Set(CASES.map(([name]) => name.replace('stun_', 'stun')))).toEqual(new Set(NETTESTS.keys()));
  });

  it('reads any JSON in any place without breaking', () => {
    const cases = [
      ...CASES.map(([name, , keys]) => [name, keys] as const),
      ...Array(5).fill(['web_connectivity', webMeasurement().test_keys]),
    ];
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('::ffff:1.2.3.4', 'fe80::1%eth0', '[', '\0', '__proto__', [[]], [null]),
    );
    const property = fc.property(
      fc.constantFrom(...cases),
      fc.integer({ min: 1, max: 70 }),
      odd,
      ([name, keys], nth, value) => {
        expect(
          rowsOf(measurement(name, withValue(keys, nth, value), { input: 'https://a.example/' })).shared.is_supported,
        ).toBe(1);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 1500 });
  });

  it("keeps the helper's view, and a handshake of its that has no connect", () => {
    const control = {
      dns: { addrs: ['alias.example', A] },
      tls_handshake: { [`${A}:443`]: { status: false, failure: 'eof_error' } },
      ip_info: { [A]: { asn: 64_500 } },
    };
    const rows = rowsOf(webMeasurement('a.example', {}, { control })).control;
    expect(rows).toMatchObject([
      { ip: A, tls_success: 0, dns_success: 1, ip_asn: 64_500, ip_is_bogon: 0 },
      { ip: 'alias.example' },
    ]);
    expect(rows[1]).not.toHaveProperty('ip_is_bogon');
    expect(rowsOf(webMeasurement('a.example', {}, { control_failure: 'eof_error' }))).toMatchObject({
      control: [],
      shared: { control_failure: 'eof_error' },
    });
  });

  it.skipIf(!hasRealData)("trusts Signal's own root, but only for the certificate's name and dates", () => {
    const real = JSON.parse(readFileSync(join(realData, 'measurements/signal_022.json'), 'utf8'));
    const validity = (change: object, more = {}) => {
      const tls_handshakes = [{ ...real.test_keys.tls_handshakes[0], failure: 'ssl_unknown_authority', ...change }];
      return rowsOf({ ...real, ...more, test_keys: { tls_handshakes } }).web[0]?.tls_is_certificate_valid;
    };
    expect([
      validity({}),
      validity({ server_name: 'chat.signal.org' }),
      validity({}, { measurement_start_time: '2031-01-01' }),
    ]).toEqual([1, 0, 0]);
  });
});

describe('enrichment', () => {
  const answered = (ip: string, more = {}) =>
    rowsOf(measurement('urlgetter', { queries: [query('a.example', [], { answers: [{ ipv4: ip, ...more }] })] }))
      .web[0];

  it.each([
    '10.1.2.3',
    '100.64.0.1',
    '240.0.0.1',
    '::1',
    'fd00::1',
    '::ffff:8.8.8.8',
    '2002:a00:1::',
    '2001:0:7f00:1::',
  ])('knows the bogon %s', (ip) => {
    expect(answered(ip)).toMatchObject({ ip_is_bogon: 1, ip_asn: 64_666, ip_cc: 'ZZ' });
  });

  it.each(['8.8.8.8', '100.128.0.1', '2002:6440:1::', '2606:4700::1'])(
    'falls back on the AS that the probe gave for %s',
    (ip) => {
      expect(answered(ip, { asn: 'AS64500', as_org_name: 'Org' })).toMatchObject({
        ip_is_bogon: 0,
        ip_asn: 64_500,
        ip_as_org_name: 'Org',
      });
    },
  );

  it('writes names and addresses in one form', () => {
    const keys = {
      queries: [query('ЯНДЕКС.рф.', ['2606:4700:0:0::00A1'])],
      tcp_connect: [connect('2606:4700::a1', 443)],
    };
    expect(rowsOf(measurement('urlgetter', keys)).web).toMatchObject([
      { hostname: 'xn--d1acpjx3f.xn--p1ai', ip: '2606:4700::a1', port: 443 },
    ]);
  });

  it.each([
    ['unknown_failure: dial tcp [scrubbed]: connect: no route to host', 'host_unreachable'],
    [
      'unknown_failure: Der angeforderte Name ist gültig, es wurden jedoch keine Daten des angeforderten Typs gefunden',
      'dns_no_answer',
    ],
    ['connection_refused_error', 'connection_refused'],
    ['unknown_failure: new', 'unknown_failure: new'],
    [true, 'true'],
    ['', null],
  ])('reads the failure %s as %s', (failure, expected) => {
    expect(rowsOf(measurement('urlgetter', { tcp_connect: [connect(A, 80, { failure })] })).web[0]?.tcp_failure).toBe(
      expected,
    );
  });

  it.each(['192.88.99.7', '2606:4700::7'])("leaves the probe's own address %s in no row", (own) => {
    const url = `http://portal.example/?ip=${encodeURIComponent(own)}&via=${own}7`;
    const response = {
      body: `<title>${own}</title>`,
      headers: { Location: { format: 'base64', data: btoa(url) }, Server: own },
    };
    const keys = {
      queries: [query('a.example', [own])],
      tcp_connect: [connect(own, 80, { failure: `unknown_failure ${own}` })],
      requests: [request(url, response)],
    };
    const rows = rowsOf(
      webMeasurement('a.example', { probe_ip: own, resolver_ip: own }, { ...keys, control: { dns: { addrs: [own] } } }),
    );
    expect(decodeURIComponent(JSON.stringify(rows)).replaceAll(`${own}7`, '')).not.toContain(own);
    expect(rows.web[0]).toMatchObject({ ip: 'scrubbed', port: 80 });
    expect(rows.web.at(-1)?.http_request_url).toBe(`http://portal.example/?ip=[scrubbed]&via=${own}7`);
    expect(rows.shared).toMatchObject({ resolver_ip: '', resolver_is_scrubbed: 1, resolver_asn: 64_497 });
  });
});
