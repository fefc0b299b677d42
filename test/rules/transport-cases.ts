import {
  answer,
  connect,
  CTRL_FETCH_FAILS,
  CTRL_PLAIN,
  ctrlAddress,
  ctrlPage,
  handshake,
  HOST,
  IP,
  lookupFails,
  OTHER_IP,
  page,
  requestFails,
  type Row,
} from '../support/observed.js';
import { type Case, onTwoNetworks } from './cases.js';

const TIMEOUT = 'generic_timeout_error';
const HOP = { hostname: 'cdn.other.example', redirect_depth: 1 };
const redirects = [
  answer(),
  handshake(),
  page({ http_response_status_code: 301, http_response_header_location: 'https://cdn.other.example/' }),
];
const validation = { tags: ['fetch_body=false'] };
const app = (test_name: string, common = {}) => ({
  control: [],
  common: { test_name, input: null, test_version: '0.9.0', ...common },
});
const failsEverywhere = (hostname: string) => [
  lookupFails('dns_nxdomain_error', { hostname }),
  connect(TIMEOUT, { hostname, ip: OTHER_IP }),
  handshake('connection_reset', { hostname }),
  requestFails('connection_reset', 'https', { hostname }),
];
const CHAT = { hostname: 'chat.signal.org' };

const THREE = [IP, OTHER_IP, '192.88.99.3'];

export const TRANSPORT_CASES: Case[] = [
  {
    name: 'all goes well',
    rules: 'tcp.connect_ok tls.certificate_valid http.content_matches_ctrl',
    says: 'ok',
    columns: { target: HOST, domain: HOST, tls_ok: 1, http_ok: 1, failed_hostname: '' },
  },
  {
    name: 'layers that were not reached',
    rows: [lookupFails()],
    rules: 'tcp.no_tcp_data tls.no_tls_data http.no_http_data',
    says: 'likely_blocked dns.nxdomain',
  },
  {
    name: 'a probe without IPv6',
    rows: [connect('host_unreachable', { ip: '2001:db8::1' })],
    rules: 'tcp.ipv6_broken_probe',
    says: 'insufficient',
  },
  {
    name: 'an IPv6 failure where IPv6 works',
    rows: [connect('host_unreachable', { ip: '2001:db8::1' })],
    control: [],
    common: { session_id: 'v6' },
    beside: [
      ...onTwoNetworks({}),
      {
        rows: [connect(null, { ip: '2001:db8::2' }), connect(null, { ip: '2001:db8::3' })],
        common: { session_id: 'v6' },
      },
    ],
    rules: 'tcp.failure_ctrl_ok',
    says: 'likely_blocked ip.unreachable',
  },
  {
    name: 'failures that only validate an address',
    rows: [
      answer(),
      connect(TIMEOUT, { ...validation, ip: OTHER_IP }),
      handshake('connection_reset', validation),
      page({}, 'http'),
    ],
    control: CTRL_PLAIN,
    rules: '~tcp.validation_only tls.validation_only',
    says: 'ok',
  },
  {
    name: 'one of several addresses works',
    rows: [
      answer(),
      answer(OTHER_IP),
      answer('192.88.99.3'),
      handshake(),
      connect(TIMEOUT, { ip: OTHER_IP }),
      handshake('eof_error', { ip: '192.88.99.3' }),
    ],
    rules: 'tcp.connect_ok ~tcp.other_endpoint_ok ~tls.other_endpoint_ok',
    says: 'ok',
  },
  {
    name: 'an address that the system did not give is no help',
    rows: [answer(), connect('connection_refused'), handshake(null, { ip: OTHER_IP })],
    rules: 'tcp.failure_ctrl_ok',
    says: 'likely_blocked tcp.refused',
    columns: { tcp_blocked: 0.75, tcp_ok: 1 },
  },
  {
    name: 'a failed connection explains the rest',
    rows: [answer(), handshake(TIMEOUT, { tcp_success: 0, tcp_failure: 'connection_reset' }), requestFails(TIMEOUT)],
    rules: 'tcp.failure_ctrl_ok tls.tcp_blocked http.lower_layer_failed',
    says: 'likely_blocked tcp.reset',
  },
  {
    name: 'a timeout without a control',
    rows: [answer(), connect(TIMEOUT)],
    control: [],
    rules: 'tcp.failure_no_ctrl',
    says: 'insufficient tcp.timeout',
  },
  {
    name: 'half of the controls failing is not a good control',
    rows: [connect(TIMEOUT)],
    control: [],
    beside: [{}, { common: { probe_asn: 1 } }, ...onTwoNetworks({ control: [ctrlAddress({ tcp_success: 0 })] })],
    rules: 'tcp.failure_ctrl_also_failing',
    says: 'down tcp.timeout',
  },
  ...(
    [
      ['tls', handshake, 'tls.reset.sni'],
      ['tcp', connect, 'tcp.reset'],
      ['http', (failure: string, more: Row) => handshake(null, { ...more, ...requestFails(failure) }), 'http.error'],
    ] as const
  ).map(([layer, fails, mechanism]) => ({
    name: `two of three addresses are reset on ${layer}`,
    rows: [
      ...THREE.map((ip) => answer(ip)),
      ...THREE.slice(1).map((ip) => fails('connection_reset', { ip })),
      handshake(),
      page(),
    ],
    rules: `${layer}.most_addresses_cut`,
    says: `impaired ${mechanism}`,
  })),
  {
    name: 'one of three is',
    rows: [
      ...THREE.map((ip) => answer(ip)),
      ...THREE.map((ip) => handshake(ip === IP ? 'connection_reset' : null, { ip })),
      page(),
    ],
    rules: '~tls.other_endpoint_ok',
    says: 'ok',
  },
  {
    name: 'two of three are, for the control too',
    rows: [
      ...THREE.map((ip) => answer(ip)),
      ...THREE.map((ip) => handshake(ip === IP ? null : 'connection_reset', { ip })),
      page(),
    ],
    control: [...THREE.map((ip) => ctrlAddress({ ip, tls_success: Number(ip === IP) })), ctrlPage()],
    rules: '~tls.other_endpoint_ok',
    says: 'ok',
  },
  ...[
    ['2020-06-17', 'tls.outdated_tls_library', 'insufficient tls.certificate.unverified'],
    ['2020-05-17', 'tls.failure_ctrl_ok_ssl', 'likely_blocked tls.mitm.ca_signed'],
  ].map(([day, rules = '', says = '']) => ({
    name: `Measurement Kit rejects a certificate on ${day}`,
    rows: [answer(), handshake('ssl_invalid_certificate')],
    common: { engine_name: 'libmeasurement_kit', measurement_start_time: `${day}T12:00:00Z` },
    rules,
    says,
  })),
  {
    name: 'a self-signed certificate on the right address',
    rows: [
      answer(),
      handshake('ssl_unknown_authority', {
        tls_end_entity_certificate_subject: 'CN=a',
        tls_end_entity_certificate_issuer: 'CN=a',
      }),
    ],
    rules: 'tls.failure_ctrl_ok_ssl',
    says: 'likely_blocked tls.mitm.self_signed',
  },
  {
    name: 'a reset late in the handshake',
    rows: [handshake('connection_reset', { tls_handshake_read_bytes: 3000 })],
    rules: 'tls.failure_ctrl_ok_reset',
    says: 'likely_blocked tls.reset.other',
  },
  {
    name: 'a handshake that times out',
    rows: [handshake(TIMEOUT)],
    rules: 'tls.failure_ctrl_ok_other',
    says: 'likely_blocked tls.timeout',
  },
  {
    name: 'one that trickles first',
    rows: [handshake(TIMEOUT, { tls_handshake_read_bytes: 1360, tls_handshake_read_time: 6.8 })],
    rules: 'tls.handshake_stalled',
    says: 'impaired throttle',
    columns: { handshake_ms: null, address: IP },
  },
  {
    name: 'one that is answered at once and then dropped',
    rows: [handshake(TIMEOUT, { tls_handshake_read_bytes: 1360, tls_handshake_read_time: 0.05 })],
    rules: 'tls.failure_ctrl_ok_other',
    says: 'likely_blocked tls.timeout',
  },
  {
    name: 'a slow site is ok, and its timings are kept',
    rows: [
      answer(),
      handshake(null, { tcp_t: 1, tls_t: 10 }),
      handshake(null, { ...HOP, ip: OTHER_IP, tls_handshake_time: 0.1 }),
      page({ http_runtime: 28 }),
    ],
    rules: 'tls.certificate_valid',
    says: 'ok',
    columns: { handshake_ms: 9000, fetch_ms: 28_000, address: IP },
  },
  {
    name: 'a wrong certificate without a control is not called tampering',
    rows: [handshake('ssl_invalid_hostname')],
    control: [],
    rules: 'tls.failure_no_ctrl',
    says: 'insufficient tls.certificate.unverified',
  },
  {
    name: 'an expired certificate',
    rows: [handshake('ssl_invalid_certificate')],
    control: [ctrlAddress({ tls_success: 0 }), CTRL_FETCH_FAILS],
    rules: 'tls.failure_ctrl_also_failing',
    says: 'down tls.certificate',
  },
  {
    name: 'the control says nothing of QUIC',
    rows: [handshake(TIMEOUT, { tls_network: 'udp' })],
    rules: 'tls.failure_no_ctrl',
    says: 'insufficient tls.timeout',
  },
  {
    name: 'an interrupted probe',
    rows: [handshake('interrupted'), requestFails('interrupted')],
    rules: 'tls.probe_fault http.probe_fault',
    says: 'insufficient',
  },
  {
    name: 'a reset after a redirect names its host',
    rows: [...redirects, answer(OTHER_IP, HOP), handshake('connection_reset', { ...HOP, ip: OTHER_IP })],
    rules: 'tls.failure_ctrl_ok_reset http.redirect_followed',
    says: 'likely_blocked tls.reset.sni',
    columns: { target: HOST, failed_hostname: HOP.hostname },
  },
  {
    name: "an old probe's failed request after a redirect is put on its layer",
    rows: [...redirects, requestFails('dns_nxdomain_error', 'https', HOP)],
    rules: 'dns.dns_system_failure_ctrl_ok',
    says: 'likely_blocked dns.nxdomain',
    columns: { failed_hostname: HOP.hostname, http_class: 'unknown' },
  },
  {
    name: 'an international name',
    rows: [handshake(null, { hostname: 'xn--bcher-kva.example' })],
    common: { input: 'https://Bücher.example/' },
    rules: 'tls.certificate_valid',
    says: 'ok',
    columns: { target: 'xn--bcher-kva.example' },
  },
  {
    name: 'an address as the input',
    rows: [handshake(null, { hostname: null })],
    common: { input: 'https://[2001:DB8::1]:8443/' },
    rules: 'tls.certificate_valid',
    says: 'ok',
    columns: { target: '2001:db8::1' },
  },
  {
    name: "the probe's own verdict counts for nothing",
    rows: [handshake(null, { probe_analysis: 'dns' })],
    rules: 'tls.certificate_valid',
    says: 'ok',
    columns: { top_probe_analysis: 'dns' },
  },

  {
    name: "an app's name does not resolve",
    ...app('signal'),
    rows: [lookupFails('dns_nxdomain_error', CHAT)],
    rules: 'dns.failure_in_service',
    says: 'likely_blocked dns.nxdomain',
    columns: { target: 'signal/chat', domain: CHAT.hostname },
  },
  {
    name: "an app's name resolves to a bogon",
    ...app('signal'),
    rows: [answer('127.0.0.1', { ...CHAT, ip_is_bogon: 1 })],
    rules: 'dns.bogon_not_in_ctrl',
    says: 'likely_blocked dns.injection.bogon',
  },
  {
    name: "Signal's status flag does so by design",
    ...app('signal'),
    rows: [answer('127.0.0.1', { hostname: 'uptime.signal.org', ip_is_bogon: 1 })],
    rules: 'dns.not_in_service',
    says: 'insufficient',
  },
  {
    name: 'a target that needs all its hosts',
    ...app('signal'),
    rows: [handshake(null, { hostname: 'cdn.signal.org' }), handshake(TIMEOUT, { hostname: 'cdn2.signal.org' })],
    rules: 'tls.failure_in_service',
    says: 'likely_blocked tls.timeout',
    columns: { target: 'signal/cdn', failed_hostname: 'cdn2.signal.org' },
  },
  {
    name: 'a retired endpoint',
    ...app('signal'),
    rows: failsEverywhere('api.directory.signal.org'),
    rules: 'dns.not_in_service tcp.not_in_service tls.not_in_service http.not_in_service',
    says: 'insufficient',
  },
  {
    name: 'the same endpoint in its day',
    ...app('signal', { measurement_start_time: '2022-01-01T00:00:00Z' }),
    rows: failsEverywhere('api.directory.signal.org'),
    rules: 'dns.failure_in_service',
    says: 'likely_blocked dns.nxdomain',
  },
  {
    name: 'an outdated nettest',
    ...app('signal', { test_version: '0.2.3' }),
    rows: failsEverywhere(CHAT.hostname),
    rules: 'dns.outdated_test ~tcp.outdated_test tls.outdated_test http.outdated_test',
    says: 'insufficient',
  },
  {
    name: 'one member of a pool is enough',
    ...app('whatsapp'),
    rows: [
      lookupFails('dns_nxdomain_error', { hostname: 'e1.whatsapp.net' }),
      connect(TIMEOUT, { hostname: 'e2.whatsapp.net' }),
      connect(null, { hostname: 'e3.whatsapp.net', port: 5222 }),
    ],
    rules: 'dns.other_endpoint_ok tcp.connect_ok',
    says: 'ok',
    columns: { target: 'whatsapp/endpoints' },
  },
  {
    name: 'a whole pool fails',
    ...app('telegram'),
    rows: [IP, OTHER_IP].map((ip) => connect(TIMEOUT, { hostname: null, ip })),
    rules: 'tcp.failure_in_service',
    says: 'likely_blocked tcp.timeout',
    columns: { target: 'telegram/dc_pool' },
  },
  {
    name: 'a pool connects but never answers',
    ...app('telegram'),
    rows: [connect(null, { hostname: null }), requestFails(TIMEOUT, 'http', { hostname: IP })],
    rules: 'http.failure_in_service',
    says: 'likely_blocked http.timeout',
  },
  {
    name: 'one member of a pool answers',
    ...app('telegram'),
    rows: [
      requestFails(TIMEOUT, 'http', { hostname: IP }),
      page({ hostname: OTHER_IP, http_response_status_code: 501 }, 'http'),
    ],
    rules: 'http.response_received ~http.other_endpoint_ok',
    says: 'ok',
  },
  {
    name: 'an obfs4 bridge works',
    ...app('tor'),
    rows: [connect(null, { hostname: null, target_protocol: 'obfs4' })],
    rules: 'tls.handshake_ok',
    says: 'ok',
    columns: { target: 'tor/obfs4' },
  },
  {
    name: 'every obfs4 handshake stalls',
    ...app('tor'),
    rows: [connect(null, { hostname: null, target_protocol: 'obfs4', target_failure: TIMEOUT })],
    rules: 'tls.failure_in_service',
    says: 'likely_blocked tls.timeout',
  },
];
