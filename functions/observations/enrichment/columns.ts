import { isIP } from 'node:net';
import type { MeasurementsRow, MeasurementUidsRow } from '../../platform/rows/observations.js';
import { ALL_TIME, type Seconds, toIso } from '../../platform/time.js';
import { addressOf, SCRUBBED } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import type { WebRow } from '../endpoints/operation.js';
import type { Copy } from '../measurement/copy.js';
import type { Measurement } from '../measurement/measurement.js';
import { probeAddressOf } from '../measurement/scrub.js';
import { asNumber, label, number, time } from '../measurement/values.js';
import { NETTESTS } from '../nettests/registry.js';
import type { Netinfo } from './netinfo.js';
import type { Reference } from './reference.js';

/** Columns that are the same in every row of a measurement. Each table takes those that it has. */
export type SharedColumns = WebRow & Partial<MeasurementsRow<Seconds> & MeasurementUidsRow<Seconds>>;

type AddressColumns = Pick<
  WebRow,
  | 'ip'
  | 'ip_asn'
  | 'ip_as_org_name'
  | 'ip_as_cc'
  | 'ip_cc'
  | 'ip_is_bogon'
  | 'dns_answer_asn'
  | 'dns_answer_as_org_name'
>;

/** Sets the `ip_*` columns of rows from netinfo. For an address that netinfo lacks, the measurement's own values are kept. */
export function locateAddresses(rows: readonly AddressColumns[], netinfo: Netinfo): void {
  const reported = new Map(rows.filter((row) => row.dns_answer_asn).map((row) => [row.ip, row]));
  for (const row of rows) {
    if (!row.ip || !isIP(row.ip)) continue;
    const info = netinfo.lookUp(row.ip);
    const answer = info.asn === 0 ? reported.get(row.ip) : undefined;
    row.ip_asn = info.asn || answer?.dns_answer_asn || row.ip_asn || 0;
    row.ip_as_org_name = answer?.dns_answer_as_org_name ?? info.orgName;
    row.ip_as_cc = info.asCountry;
    row.ip_cc = info.country;
    row.ip_is_bogon = info.isBogon;
  }
}

function resolverColumns({ raw, keys }: Measurement, netinfo: Netinfo): WebRow {
  const own = probeAddressOf(raw);
  // Old probes could be their own resolver, and did not scrub that.
  const [top, nested] = [raw.resolver_ip, keys.client_resolver]
    .map(addressOf)
    .map((ip) => (ip !== null && ip === own && !ip.startsWith('127.') ? SCRUBBED : ip));
  const chosen = top ?? nested;
  const ip = chosen === SCRUBBED ? null : chosen;
  const info = ip ? netinfo.lookUp(ip) : undefined;
  const said = { asn: asNumber(raw.resolver_asn), name: label(raw.resolver_network_name) };
  const fallback = chosen === SCRUBBED && said.asn === 0 ? asNumber(raw.probe_asn) : said.asn;
  return {
    resolver_ip: ip ?? '',
    resolver_asn: info?.asn || fallback,
    resolver_cc: info?.country ?? '',
    resolver_as_org_name: info?.asn ? info.orgName : said.name,
    resolver_as_cc: info?.asCountry ?? '',
    resolver_is_scrubbed: top === SCRUBBED || nested === SCRUBBED ? 1 : 0,
    resolver_asn_probe: said.asn,
    resolver_as_org_name_probe: said.name,
  };
}

function runStartOf({ raw, start }: Measurement): Seconds {
  const written = time(raw.test_start_time) ?? start;
  return Math.floor(written >= ALL_TIME.from && written < ALL_TIME.to ? written : start);
}

/** OONI's name for the window of arrival. */
function bucketDateOf({ arrival, precision }: Copy): string {
  return precision === 'unknown' ? '1984-01-01' : toIso(arrival).slice(0, precision === 'day' ? 10 : 13);
}

/** One literal with every key: V8 makes an object that is spread together or added to several times slower. */
export function sharedColumns(measurement: Measurement, copy: Copy, { netinfo, probeAs }: Reference): SharedColumns {
  const { raw, keys, annotations } = measurement;
  const resolver = resolverColumns(measurement, netinfo);
  return {
    measurement_uid: copy.uid,
    measurement_id: measurement.id,
    measurement_start_time: measurement.start,
    claimed_start_time: measurement.claimed_start ?? null,
    is_collectors_uid: copy.isCollectors ? 1 : 0,
    is_verified: copy.is_verified,
    test_start_time: runStartOf(measurement),
    test_runtime: Math.round(Math.min(Math.max(number(raw.test_runtime) ?? 0, 0), 1e6)),
    report_id: measurement.report_id,
    input: measurement.input,
    test_name: measurement.test_name,
    test_version: measurement.test_version,
    software_name: measurement.software_name,
    software_version: measurement.software_version,
    probe_asn: measurement.probe_asn,
    probe_cc: measurement.probe_cc,
    probe_id: measurement.probe_id,
    session_id: measurement.session_id,
    ooni_run_link_id: label(annotations.ooni_run_link_id),
    arrival_time: copy.arrival,
    arrival_precision: copy.precision,
    created_at: copy.arrival,
    bucket_date: bucketDateOf(copy),
    is_supported: NETTESTS.has(measurement.test_name) ? 1 : 0,
    control_failure: failureOf(keys.control_failure),
    probe_as_org_name: probeAs.org_name || label(raw.probe_network_name),
    probe_as_cc: probeAs.cc,
    probe_as_name: probeAs.aut_name,
    network_type: label(annotations.network_type) || 'unknown',
    platform: label(annotations.platform) || 'unknown',
    origin: label(annotations.origin) || 'unknown',
    engine_name: label(annotations.engine_name) || 'unknown',
    engine_version: label(annotations.engine_version) || 'unknown',
    architecture: label(annotations.architecture) || 'unknown',
    resolver_ip: resolver.resolver_ip,
    resolver_asn: resolver.resolver_asn,
    resolver_cc: resolver.resolver_cc,
    resolver_as_org_name: resolver.resolver_as_org_name,
    resolver_as_cc: resolver.resolver_as_cc,
    resolver_is_scrubbed: resolver.resolver_is_scrubbed,
    resolver_asn_probe: resolver.resolver_asn_probe,
    resolver_as_org_name_probe: resolver.resolver_as_org_name_probe,
    // The writer sets these two.
    row_version: '',
    source: '',
  };
}
