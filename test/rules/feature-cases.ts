// Pools, circumvention tools, and what can be blocked by itself: ECH, QUIC and a name.
import {
  answer,
  connect,
  ctrlAddress,
  handshake,
  HOST,
  IP,
  lookupFails,
  page,
  requestFails,
  type Row,
} from '../support/observed.js';
import { type Case, onTwoNetworks } from './cases.js';

const TIMEOUT = 'generic_timeout_error';
const test = (test_name: string, rows: Row[], common = {}) => ({
  rows,
  control: [],
  common: { test_name, input: null, ...common },
});
const ofHost = (test_name: string, rows: Row[]) => test(test_name, rows, { input: `https://${HOST}/` });

/** The rows of members that time out, then of some that work. */
const pool = (lost: number, working: number, row: (at: number, failure: string | null) => Row | Row[]) =>
  Array.from({ length: lost + working }, (_, at) => row(at, at < lost ? TIMEOUT : null)).flat();
const centre = (at: number, failure: string | null) =>
  [80, 443].map((port) => connect(failure, { hostname: null, ip: `192.88.97.${at}`, port }));
const bridge = (at: number, target_failure: string | null) =>
  connect(null, { hostname: null, ip: 'scrubbed', target_id: `bridge${at}`, target_protocol: 'obfs4', target_failure });
const bridges = (lost: number, probe_cc = 'XA') => test('tor', pool(lost, 12 - lost, bridge), { probe_cc });
const tool = (target_protocol: string, target_failure: string | null, more = {}) =>
  test(target_protocol, [{ target_id: `${target_protocol}/tunnel`, target_protocol, target_failure, ...more }]);

const ech = (failure: string | null, tls_outer_server_name = HOST) =>
  handshake(failure, { tls_echconfig: 'GREASE', tls_outer_server_name });
const quic = (failure: string | null) => handshake(failure, { tls_network: 'udp', tcp_success: null });
const named = (role: string, failure: string | null) =>
  handshake(failure, { hostname: 'helper.example', target_id: `sni_blocking/${role}` });

export const FEATURE_CASES: Case[] = [
  {
    name: 'four of six data centres take no connection',
    ...test('telegram', pool(4, 2, centre)),
    rules: 'tcp.pool_depleted',
    says: 'impaired tcp.timeout',
    columns: { tcp_class: 'blocked', pool_tried: 6, pool_lost: 4, pool_down: 0, address: '192.88.97.0' },
  },
  {
    name: 'or connect and never answer',
    ...test('telegram', [
      ...pool(0, 6, centre),
      ...pool(4, 2, (at, failure) => {
        const hostname = `192.88.97.${at}`;
        return failure ? requestFails(failure, 'http', { hostname }) : page({ hostname }, 'http');
      }),
    ]),
    rules: 'http.pool_depleted',
    says: 'impaired http.timeout',
    columns: { address: '192.88.97.0' },
  },
  {
    name: 'one port of every data centre is no loss of members',
    ...test(
      'telegram',
      pool(0, 6, (at) => [centre(at, null)[0]!, centre(at, TIMEOUT)[1]!]),
    ),
    rules: '~tcp.other_endpoint_ok',
    says: 'ok',
    columns: { pool_tried: 6, pool_lost: 0 },
  },
  {
    name: "most of a pool's names do not resolve",
    ...test(
      'whatsapp',
      pool(12, 4, (at, failure) => {
        const name = { hostname: `e${at}.whatsapp.net` };
        return failure ? lookupFails(failure, name) : connect(null, name);
      }),
    ),
    rules: 'dns.pool_depleted',
    says: 'impaired dns.timeout',
  },
  {
    name: 'most bridges stall',
    ...bridges(8),
    rules: 'tls.pool_depleted',
    says: 'impaired tls.timeout',
    columns: { address: '' },
  },
  { name: 'a third of them do', ...bridges(4), rules: '~tls.other_endpoint_ok', says: 'ok' },
  {
    name: 'a third that works elsewhere',
    ...bridges(4),
    beside: onTwoNetworks(bridges(0, 'XB')),
    rules: 'tls.pool_depleted',
    says: 'impaired tls.timeout',
  },
  {
    name: 'one upload cannot say that it does',
    ...bridges(4),
    beside: [bridges(0, 'XB'), bridges(0, 'XB')],
    rules: '~tls.other_endpoint_ok',
    says: 'ok',
  },
  {
    name: 'one dead bridge',
    ...bridges(1),
    beside: onTwoNetworks(bridges(0, 'XB')),
    rules: '~tls.other_endpoint_ok',
    says: 'ok',
  },
  {
    name: 'most bridges are dead everywhere',
    ...bridges(8),
    beside: [bridges(8, 'XB'), bridges(8, 'XC')],
    rules: '~tls.other_endpoint_ok',
    says: 'ok',
    columns: { pool_lost: 8, pool_down: 8 },
  },
  {
    name: 'three censors do not excuse each other',
    ...bridges(8),
    beside: [bridges(8, 'XB'), bridges(8, 'XC'), ...onTwoNetworks(bridges(0, 'XD'))],
    rules: 'tls.pool_depleted',
    says: 'impaired tls.timeout',
  },
  {
    name: 'bridges that answer, but that the probe cannot authenticate',
    ...test(
      'tor',
      pool(3, 11, (at, failure) => bridge(at, failure ?? (at > 4 ? 'handshake: ntor AUTH mismatch' : null))),
    ),
    rules: '~tls.tool_fault',
    says: 'ok',
  },

  {
    name: 'a bootstrap that fails',
    ...tool('psiphon', 'unknown_failure: clientlib: tunnel establishment timeout'),
    rules: 'tls.bootstrap_failed',
    says: 'likely_blocked tunnel.bootstrap',
    columns: { target: 'psiphon/tunnel', tls_class: 'blocked' },
  },
  { name: 'one that works', ...tool('psiphon', null), rules: 'tls.handshake_ok', says: 'ok' },
  {
    name: 'a tool that is missing',
    ...tool('psiphon', 'psiphon_not_found'),
    rules: 'tls.tool_fault',
    says: 'insufficient',
  },
  {
    name: 'a tunnel that carries nothing',
    ...tool('psiphon', 'eof_error', { tags: ['bootstrapped'] }),
    rules: 'tls.failure_inside_tunnel',
    says: 'insufficient tunnel.unusable',
  },
  {
    name: 'a VPN that takes no connection',
    ...tool('openvpn', TIMEOUT, connect(TIMEOUT, { hostname: null })),
    rules: 'tcp.failure_in_service',
    says: 'likely_blocked tcp.timeout',
  },
  {
    name: "a provider's certificate has expired",
    ...test('riseupvpn', [
      handshake('ssl_invalid_certificate', {
        hostname: 'black.riseup.net',
        tls_end_entity_certificate_san_list: ['black.riseup.net'],
        tls_end_entity_certificate_not_valid_after: '2020-01-01 00:00:00',
      }),
    ]),
    rules: 'tls.certificate_expired',
    says: 'down tls.certificate',
    columns: { target: 'riseupvpn/api' },
  },
  {
    name: "an app's name resolves into another network",
    ...test('facebook_messenger', [answer(IP, { hostname: 'b-api.facebook.com', ip_asn: 64_500 })]),
    rules: 'dns.answer_outside_app_network',
    says: 'likely_blocked dns.injection.other',
  },

  {
    name: 'ECH fails with one outer name',
    ...ofHost('echcheck', [handshake(), ech('connection_reset'), ech(null, 'other.example')]),
    rules: 'tls.fails_only_with_ech ~tls.baseline_only',
    says: 'likely_blocked tls.ech',
    columns: { target: `ech/${HOST}` },
  },
  {
    name: 'ECH fails, and so does all else',
    ...ofHost('echcheck', [handshake(TIMEOUT), ech(TIMEOUT)]),
    rules: 'tls.failure_no_ctrl',
    says: 'insufficient tls.timeout',
  },
  {
    name: 'the server declines ECH',
    ...ofHost('echcheck', [handshake(), ech('unknown_failure: tls: server rejected ECH')]),
    beside: onTwoNetworks({}),
    rules: 'tls.feature_refused',
    says: 'insufficient tls.declined',
  },
  {
    name: 'QUIC fails where TLS works',
    ...ofHost('urlgetter', [handshake(), quic(TIMEOUT)]),
    also: { [HOST]: 'ok' },
    rules: 'tls.fails_only_with_quic',
    says: 'likely_blocked tls.quic',
    columns: { target: `quic/${HOST}` },
  },
  {
    name: 'QUIC fails where it works for another probe',
    ...ofHost('simplequicping', [quic(TIMEOUT)]),
    beside: onTwoNetworks(ofHost('simplequicping', [quic(null)])),
    rules: 'tls.fails_only_with_quic',
    says: 'likely_blocked tls.quic',
  },
  {
    name: 'one upload cannot say that a host speaks QUIC',
    ...ofHost('simplequicping', [quic(TIMEOUT)]),
    beside: [ofHost('simplequicping', [quic(null)])],
    rules: 'tls.failure_no_ctrl',
    says: 'insufficient tls.timeout',
  },
  {
    name: 'a host that does not speak QUIC',
    rows: [quic(TIMEOUT)],
    control: [ctrlAddress({ quic_success: 0 })],
    rules: 'tls.quic_ctrl_also_failing',
    says: 'down tls.quic',
  },
  {
    name: 'a borrowed name gets the wrong certificate, as it should',
    ...ofHost('sni_blocking', [answer(), named('control', null), named('target', 'ssl_invalid_hostname')]),
    rules: 'tls.name_let_through dns.helper_only tcp.helper_only',
    says: 'ok',
    columns: { target: `sni/${HOST}` },
  },
  {
    name: 'a borrowed name is cut',
    ...ofHost('sni_blocking', [named('control', null), named('target', 'connection_reset')]),
    rules: 'tls.fails_only_with_name',
    says: 'likely_blocked tls.reset.sni',
  },
  {
    name: 'handshakes that were sent to expire',
    ...ofHost('tlsmiddlebox', [
      handshake(null, { target_id: 'tlsmiddlebox/control' }),
      handshake(TIMEOUT, { target_id: 'tlsmiddlebox/target', tags: ['ttl_limited'], ip: '192.88.99.9' }),
    ]),
    rules: 'tls.baseline_only',
    says: 'insufficient',
  },
];
