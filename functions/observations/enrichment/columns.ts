import { isIP } from 'node:net';
import { addressOf, SCRUBBED } from '../endpoints/addresses.js';
import type { WebRow } from '../endpoints/operation.js';
import type { Measurement } from '../measurement/measurement.js';
import { asNumber, label } from '../measurement/values.js';
import type { Netinfo } from './netinfo.js';
import type { Reference } from './reference.js';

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

/** Sets the `ip_*` columns of rows from netinfo. Where it does not know an address, what the measurement said stands. */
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
  const own = addressOf(raw.probe_ip);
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

/** The columns about the probe, its network and its resolver. */
export function probeColumns(measurement: Measurement, { netinfo, probeAs }: Reference): WebRow {
  const { raw, annotations, probe_asn, probe_cc, probe_id, session_id } = measurement;
  const annotation = (name: string): string => label(annotations[name]) || 'unknown';
  return {
    probe_asn,
    probe_cc,
    probe_id,
    session_id,
    probe_as_org_name: probeAs.org_name || label(raw.probe_network_name),
    probe_as_cc: probeAs.cc,
    probe_as_name: probeAs.aut_name,
    network_type: annotation('network_type'),
    platform: annotation('platform'),
    origin: annotation('origin'),
    engine_name: annotation('engine_name'),
    engine_version: annotation('engine_version'),
    architecture: annotation('architecture'),
    ...resolverColumns(measurement, netinfo),
  };
}
