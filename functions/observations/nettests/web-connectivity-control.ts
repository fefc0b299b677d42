import { addressOf, endpointOf, hostnameOf } from '../endpoints/addresses.js';
import type { EndpointReader } from '../endpoints/endpoints.js';
import { failureText } from '../endpoints/failures.js';
import { headerColumns, headersOf } from '../endpoints/http.js';
import type { Measurement } from '../measurement/measurement.js';
import { asNumber, type Fields, fields, flag, isFields, list, number, text } from '../measurement/values.js';
import type { ControlRow } from './nettest.js';

const ENDPOINT_KEYS = ['tcp_connect', 'tls_handshake', 'quic_handshake'];

function successOf({ failure, status }: Fields): 0 | 1 {
  return failureText(failure) === null && flag(status) !== 0 ? 1 : 0;
}

function endpointRow(address: string, control: Fields): ControlRow {
  const [connect, handshake, quic] = ENDPOINT_KEYS.map((key) => fields(control[key])[address]);
  const { ip, name, port } = endpointOf(address);
  const row: ControlRow = { ip: ip ?? name ?? '', port };
  if (isFields(connect)) {
    row.tcp_failure = failureText(connect.failure);
    row.tcp_success = successOf(connect);
  }
  if (isFields(handshake)) {
    row.tls_failure = failureText(handshake.failure);
    row.tls_success = successOf(handshake);
    row.tls_server_name = hostnameOf(handshake.server_name);
  }
  if (isFields(quic)) row.quic_success = successOf(quic);
  return row;
}

function requestRow(request: Fields, url: string | null): ControlRow {
  const { names, server } = headerColumns(headersOf(request));
  return {
    http_request_url: url,
    http_failure: failureText(request.failure),
    http_success: successOf(request),
    http_response_body_length: number(request.body_length),
    http_response_status_code: number(request.status_code),
    http_title: text(request.title)?.trim() || null,
    http_response_header_names: names,
    http_response_header_server: server,
  };
}

/** What the test helper saw. Its failures stay in its own words. Endpoints are sorted, since JSON keys have no order. */
export function readControl({ keys, input }: Measurement, hostname: string, endpoints: EndpointReader): ControlRow[] {
  if (!isFields(keys.control) || failureText(keys.control_failure) !== null) return [];
  const { control } = keys;
  const dns = fields(control.dns);
  const addresses = [...new Set(ENDPOINT_KEYS.flatMap((key) => Object.keys(fields(control[key]))))].sort();
  endpoints.count(addresses.length + list(dns.addrs).length);
  // Old helpers list CNAMEs among the addresses. Those stay in `ip`, as in OONI's table, with no `ip_*` columns.
  const resolved = new Set(list(dns.addrs).flatMap((value) => addressOf(value) ?? hostnameOf(value) ?? []));
  const dns_failure = failureText(dns.failure);

  const tried = addresses.map((address) => endpointRow(address, control));
  const triedIps = new Set(tried.map(({ ip }) => ip));
  const rows: ControlRow[] = [
    ...(dns_failure === null ? [] : [{ dns_failure }]),
    ...tried,
    ...[...resolved].filter((ip) => !triedIps.has(ip)).map((ip) => ({ ip })),
    ...(isFields(control.http_request) ? [requestRow(control.http_request, input)] : []),
  ];
  for (const row of rows) {
    row.hostname = hostname;
    if (!row.ip) continue;
    row.dns_success = resolved.has(row.ip) ? 1 : null;
    if (addressOf(row.ip)) row.ip_asn = asNumber(fields(fields(control.ip_info)[row.ip]).asn);
  }
  return rows;
}
