// Tier-1 rows written by hand, for testing tier 2 alone.
import type { Database } from '../../functions/platform/database/database.js';
import { fromIso, HOUR, startOfHour, toIso } from '../../functions/platform/time.js';

export type Row = Record<string, unknown>;

export const HOST = 'www.news.example';
export const IP = '192.88.99.1';
export const OTHER_IP = '192.88.99.2';
export const START = fromIso('2025-03-01T00:00:00Z');

const at = (ip: string, more: Row) => ({ hostname: HOST, ip, ...more });

export const answer = (ip = IP, more: Row = {}) =>
  at(ip, { dns_engine: 'getaddrinfo', dns_query_type: 'A', dns_answer_type: 'A', dns_answer: ip, ...more });
export const lookupFails = (dns_failure = 'dns_nxdomain_error', more: Row = {}) => ({
  hostname: HOST,
  dns_engine: 'getaddrinfo',
  dns_query_type: 'A',
  dns_failure,
  ...more,
});
export const connect = (failure: string | null = null, more: Row = {}) =>
  at(IP, { port: 443, tcp_success: Number(!failure), tcp_failure: failure, ...more });
export const handshake = (failure: string | null = null, more: Row = {}) =>
  connect(null, {
    tls_server_name: more.hostname ?? HOST,
    tls_failure: failure,
    tls_is_certificate_valid: failure ? null : 1,
    ...more,
  });

const PAGE = {
  http_response_status_code: 200,
  http_response_body_length: 5000,
  http_title: 'The Daily News',
  http_response_header_names: ['content-type', 'x-news-id'],
};
export const OTHER_PAGE = {
  http_response_body_length: 300,
  http_title: 'Notice',
  http_response_header_names: ['content-type'],
};

/** A request as Web Connectivity 0.4 records it, without an address. */
export const page = (more: Row = {}, scheme = 'https') => ({
  hostname: HOST,
  http_request_url: `${scheme}://${HOST}/`,
  ...PAGE,
  ...more,
});
export const requestFails = (http_failure: string, scheme = 'https', more: Row = {}) => ({
  hostname: HOST,
  http_request_url: `${scheme}://${HOST}/`,
  http_failure,
  ...more,
});

export const ctrlAddress = (more: Row = {}) =>
  at(IP, { port: 443, dns_success: 1, tcp_success: 1, tls_success: 1, ...more });
export const ctrlPage = (more: Row = {}) => ({ hostname: HOST, http_success: 1, ...PAGE, ...more });
export const CTRL_FETCH_FAILS = { hostname: HOST, http_success: 0, http_failure: 'unknown_error' };
export const CTRL_NXDOMAIN = [{ hostname: HOST, dns_failure: 'dns_name_error' }, CTRL_FETCH_FAILS];
/** The control of an `http://` site, which makes no handshake. */
export const CTRL_PLAIN = [ctrlAddress({ port: 80, tls_success: null }), ctrlPage()];

export interface Observed {
  /** Default: a visit in which all goes well. */
  rows?: Row[];
  /** Default: a control for which all goes well. */
  control?: Row[];
  /** Columns of the whole measurement. */
  common?: Row;
}

let serial = 0;

/** Writes a measurement into an hour after `START`, as one read of tier 1 would, and returns its uid. */
export async function observe(db: Database, measurements: (Observed & { hour: number })[]) {
  const tables = {
    obs_web: [] as Row[],
    obs_web_ctrl: [] as Row[],
    ledger_hours: [] as Row[],
    measurement_uids: [] as Row[],
    measurements: [] as Row[],
  };
  const uids = measurements.map(
    ({ hour, rows = [answer(), handshake(), page()], control = [ctrlAddress(), ctrlPage()], common }) => {
      const id = `m${++serial}`;
      const shared = {
        measurement_id: id,
        measurement_uid: `uid-${id}`,
        measurement_start_time: toIso(START + hour * HOUR + 60),
        input: `https://${HOST}/`,
        test_name: 'web_connectivity',
        test_version: '0.4.3',
        probe_cc: 'XA',
        probe_asn: 64496,
        session_id: `session-${id}`,
        row_version: serial,
        ...common,
      };
      Object.assign(shared, { arrival_time: common?.arrival_time ?? shared.measurement_start_time });
      const start_hour = startOfHour(fromIso(shared.measurement_start_time));
      tables.obs_web.push(...rows.map((row, observation_idx) => ({ ...shared, observation_idx, ...row })));
      tables.obs_web_ctrl.push(...control.map((row, observation_idx) => ({ ...shared, observation_idx, ...row })));
      tables.ledger_hours.push({ start_hour, arrival_hour: start_hour, source_id: id, n_measurements: 1, digest: 1 });
      tables.measurement_uids.push(shared);
      tables.measurements.push(shared);
      return shared.measurement_uid;
    },
  );
  for (const [table, rows] of Object.entries(tables)) await db.insert(table, rows);
  return uids;
}

/** Each is `name scope[/confidence] countries [pattern_type pattern]`, with - for no country. Those with a pattern are DNS's. */
export async function addFingerprints(db: Database, snapshot_id: string, lines: string[], validFrom = START) {
  const rows = lines.map((line) => {
    const [name, rated = '', countries, pattern_type, pattern] = line.split(' ');
    const [scope, confidence_no_fp = 5] = rated.split('/');
    return {
      snapshot_id,
      name,
      scope,
      confidence_no_fp,
      expected_countries: countries === '-' ? '' : countries,
      pattern_type,
      pattern,
    };
  });
  await db.insert(
    'fingerprints_dns_snapshots',
    rows.filter(({ pattern }) => pattern),
  );
  await db.insert(
    'fingerprints_http_snapshots',
    rows.filter(({ pattern }) => !pattern),
  );
  await db.insert('reference_snapshots', [
    { reference_set: 'fingerprints', snapshot_id, revision: `rev-${snapshot_id}`, valid_from: toIso(validFrom) },
  ]);
}
