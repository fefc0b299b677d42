import { type Seconds, toIso } from '../../functions/platform/time.js';
import { fractionOf, hexOf } from './random.js';

/** What happened to one visit. The layer is where a censor would cause it; the rest are not censorship. */
export const OUTCOME_LAYERS = {
  ok: undefined,
  dns_injection: 'dns',
  dns_nxdomain: 'dns',
  tcp_timeout: 'tcp',
  tls_reset: 'tls',
  tls_timeout: 'tls',
  http_reset: 'http',
  http_blockpage: 'http',
  /** The real page with a notice in it, which only a fingerprint can tell from the real one. */
  subtle_blockpage: 'http',
  /** The test helper cannot connect either. */
  site_down: undefined,
  /** The site answers 403 to this probe and 200 to the test helper. */
  server_refusal: undefined,
} as const;
export type Outcome = keyof typeof OUTCOME_LAYERS;

export interface Probe {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly resolver_asn: number;
  readonly software_version: string;
  /** Tells probes apart in the simulation, whether or not they send a `probe_id`. */
  readonly name: string;
  readonly sendsId: boolean;
}

/** One probe's attempt to load one page. */
export interface Visit {
  readonly probe: Probe;
  readonly url: string;
  readonly outcome: Outcome;
  readonly time: Seconds;
  /** The start of the probe's run. Default: `time`. */
  readonly sessionStart?: Seconds;
  /** Default: two seconds after `time`. */
  readonly arrival?: Seconds;
  /** The test helper gave no answer. */
  readonly controlFailed?: boolean;
  /** The site is at another address than usual. */
  readonly moved?: boolean;
  /** Sites with the same hoster share an address. */
  readonly hoster?: string;
  /** The site has an address of its own, in the one prefix of a hosting provider. */
  readonly atProvider?: boolean;
  /** Every step takes eight seconds. */
  readonly isSlow?: boolean;
  /** The collector minted a `report_id` for this measurement alone. */
  readonly ownReport?: boolean;
}

/** The words on the page of `http_blockpage`, for a fingerprint to match. */
export const BLOCKPAGE_TEXT = 'This address is restricted by order of the Example Authority';

/** The same for `subtle_blockpage`. */
export const NOTICE_TEXT = 'Withheld by the Example Ministry';

// Documentation addresses are bogons, which the rules distrust. This range was retired by RFC 7526 and is nobody's.
const PREFIX = '192.88.99';
/** RFC 7535 keeps this one for a sink of stray DNS queries, so no site is there. */
export const PROVIDER_PREFIX = '192.31.196';
export const INJECTED_ADDRESS = '10.10.34.36';
const TIMEOUT = 'generic_timeout_error';

const digitsOf = (time: Seconds): string => toIso(time).replace(/\D/g, '');
const clockOf = (time: Seconds): string => toIso(time).slice(0, 19).replace('T', ' ');

export function arrivalOf(visit: Visit): Seconds {
  return visit.arrival ?? visit.time + 2;
}

export function uidOf(visit: Visit): string {
  const hash = hexOf(visit.probe.name, visit.url, visit.time).slice(0, 16);
  return `${digitsOf(arrivalOf(visit))}.000000_${visit.probe.probe_cc}_webconnectivity_${hash}`;
}

/** Sites share addresses by chance too, but never a named hoster's. */
export function addressOf({ url, hoster, atProvider, moved }: Visit): string {
  if (atProvider) return `${PROVIDER_PREFIX}.${1 + Math.floor(fractionOf(new URL(url).hostname) * 250)}`;
  if (hoster) return `${PREFIX}.${241 + Math.floor(fractionOf(hoster) * 14)}`;
  return `${PREFIX}.${1 + Math.floor(fractionOf(new URL(url).hostname) * 120) + (moved ? 120 : 0)}`;
}

/** How long each step of a visit takes. Probes differ in it, so no two measurements have the same content. */
export function stepSecondsOf({ probe, time, isSlow }: Visit): number {
  return Number(((isSlow ? 8 : 0.02) + fractionOf(probe.name, time) / 5).toFixed(6));
}

interface Page {
  readonly code: number;
  readonly title: string;
  readonly body: string;
  readonly headers: Readonly<Record<string, string>>;
}

function pageOf(hostname: string, outcome: Outcome): Page {
  const page = (code: number, title: string, text: string, Server: string): Page => ({
    code,
    title,
    body: `<html><head><title>${title}</title></head><body>${text}</body></html>`,
    headers: { 'Content-Type': 'text/html', Server },
  });
  if (outcome === 'http_blockpage') return page(200, 'Restricted', BLOCKPAGE_TEXT, 'filter');
  if (outcome === 'server_refusal') return page(403, 'Forbidden', 'Not offered in your region', 'nginx');
  const notice = outcome === 'subtle_blockpage' ? NOTICE_TEXT : '';
  return page(200, `Welcome to ${hostname}`, notice + `<p>A synthetic page of ${hostname}.</p>`.repeat(8), 'nginx');
}

function controlOf({ hostname, protocol }: URL, endpoint: string, isDown: boolean): object {
  const { code, title, body, headers } = pageOf(hostname, 'ok');
  const handshake = { server_name: hostname, status: true, failure: null };
  return {
    dns: { failure: null, addrs: [endpoint.split(':')[0]] },
    tcp_connect: { [endpoint]: { status: !isDown, failure: isDown ? TIMEOUT : null } },
    tls_handshake: protocol === 'https:' && !isDown ? { [endpoint]: handshake } : {},
    http_request: isDown
      ? { body_length: -1, failure: TIMEOUT, title: '', headers: {}, status_code: -1 }
      : { body_length: body.length, failure: null, title, headers, status_code: code },
  };
}

function testKeysOf(visit: Visit): object {
  const { outcome } = visit;
  const url = new URL(visit.url);
  const { hostname } = url;
  const isSecure = url.protocol === 'https:';
  const port = isSecure ? 443 : 80;
  const address = addressOf(visit);
  const ip = outcome === 'dns_injection' ? INJECTED_ADDRESS : address;
  const t = stepSecondsOf(visit);

  const dnsFailure = outcome === 'dns_nxdomain' ? 'dns_nxdomain_error' : null;
  const tcpFailure = ['dns_injection', 'tcp_timeout', 'site_down'].includes(outcome) ? TIMEOUT : null;
  const tlsFailure = outcome === 'tls_reset' ? 'connection_reset' : outcome === 'tls_timeout' ? TIMEOUT : null;
  const failure = dnsFailure ?? tcpFailure ?? tlsFailure ?? (outcome === 'http_reset' ? 'connection_reset' : null);
  const { code, body, headers } = failure ? { code: 0, body: '', headers: {} } : pageOf(hostname, outcome);
  const handshake = {
    address: `${ip}:${port}`,
    server_name: hostname,
    failure: tlsFailure,
    no_tls_verify: false,
    tls_version: tlsFailure ? '' : 'TLSv1.3',
    cipher_suite: tlsFailure ? '' : 'TLS_AES_128_GCM_SHA256',
    peer_certificates: [],
    t: t * 3,
  };
  const answers = dnsFailure ? null : [{ answer_type: 'A', ipv4: ip, ttl: null }];
  return {
    queries: [{ engine: 'system', hostname, query_type: 'A', failure: dnsFailure, answers, t }],
    tcp_connect: dnsFailure ? [] : [{ ip, port, status: { success: !tcpFailure, failure: tcpFailure }, t: t * 2 }],
    tls_handshakes: isSecure && !dnsFailure && !tcpFailure ? [handshake] : [],
    requests: [
      {
        failure,
        request: { method: 'GET', url: visit.url, headers: { Host: hostname }, body: '', x_transport: 'tcp' },
        response: { code, body, body_is_truncated: false, headers, headers_list: Object.entries(headers) },
        t: t * 4,
      },
    ],
    dns_experiment_failure: dnsFailure,
    http_experiment_failure: failure,
    control_failure: visit.controlFailed ? TIMEOUT : null,
    control: visit.controlFailed ? null : controlOf(url, `${address}:${port}`, outcome === 'site_down'),
    blocking: visit.controlFailed ? null : probeVerdictOf(outcome),
    accessible: visit.controlFailed ? null : outcome === 'ok',
  };
}

function probeVerdictOf(outcome: Outcome): string | false {
  if (outcome === 'http_blockpage' || outcome === 'server_refusal') return 'http-diff';
  if (outcome === 'subtle_blockpage') return false;
  const layer = OUTCOME_LAYERS[outcome];
  return layer ? { dns: 'dns', tcp: 'tcp_ip', tls: 'http-failure', http: 'http-failure' }[layer] : false;
}

/** The visit as a Web Connectivity 0.4 measurement, with the uid that a collector would give it. */
export function rawMeasurement(visit: Visit): Record<string, unknown> {
  const { probe, time, sessionStart = time } = visit;
  const opened = visit.ownReport ? time : sessionStart;
  const stamp = toIso(opened).replace(/[-:]/g, '');
  return {
    measurement_uid: uidOf(visit),
    annotations: { engine_name: 'ooniprobe-engine', engine_version: probe.software_version, platform: 'android' },
    data_format_version: '0.2.0',
    input: visit.url,
    measurement_start_time: clockOf(time),
    probe_asn: `AS${probe.probe_asn}`,
    probe_cc: probe.probe_cc,
    ...(probe.sendsId ? { probe_id: hexOf(probe.name) } : {}),
    probe_ip: '127.0.0.1',
    probe_network_name: `Example Network ${probe.probe_asn}`,
    report_id: `${stamp}_webconnectivity_${probe.probe_cc}_${probe.probe_asn}_n1_${hexOf(probe.name, opened).slice(0, 16)}`,
    resolver_asn: `AS${probe.resolver_asn}`,
    resolver_ip: `${PREFIX}.${probe.resolver_asn === probe.probe_asn ? 253 : 254}`,
    resolver_network_name: `Example Network ${probe.resolver_asn}`,
    software_name: 'ooniprobe-android',
    software_version: probe.software_version,
    test_keys: testKeysOf(visit),
    test_name: 'web_connectivity',
    test_runtime: 1,
    test_start_time: clockOf(sessionStart),
    test_version: '0.4.3',
  };
}
