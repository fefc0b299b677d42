import { type Fields, flag, list, number, text } from '../measurement/values.js';
import { addressOf, endpointOf, hostnameOf } from './addresses.js';
import { addChain } from './certificates.js';
import { addTraffic, elapsed, type NetworkEvents } from './events.js';
import { failureOf } from './failures.js';
import { networkOf, type Operation, operationOf, type WebRow } from './operation.js';

const CERTIFICATE_FAILURES = new Set(['ssl_invalid_hostname', 'ssl_unknown_authority', 'ssl_invalid_certificate']);

export interface Handshake extends Operation {
  /** When its connect ended, if the network events tell. */
  readonly connectedAt: number | null;
}

/** Checks a certificate against a nettest's own roots. Null means that the probe's result stands. */
export type CertificateCheck = (handshake: Fields) => 0 | 1 | null;

function probeValidity(handshake: Fields, failure: string | null): 0 | 1 | null {
  if (flag(handshake.no_tls_verify) !== 0) return null;
  if (failure === null) return 1;
  return CERTIFICATE_FAILURES.has(failure) ? 0 : null;
}

/** Reads a TLS or QUIC handshake. Before 2022 only its network events say where it went. */
export function readHandshake(handshake: Fields, events: NetworkEvents, check?: CertificateCheck): Handshake {
  const own = events.takeHandshake(handshake);
  const first = own.find((event) => event.address);
  const { ip, port } = endpointOf(handshake.address || first?.address);
  const serverName = hostnameOf(handshake.server_name);
  const tls_failure = failureOf(handshake.failure);
  const columns: WebRow = {
    tls_failure,
    tls_server_name: serverName ?? '',
    tls_outer_server_name: hostnameOf(handshake.outer_server_name) ?? '',
    tls_echconfig: text(handshake.echconfig) ?? '',
    tls_version: text(handshake.tls_version) ?? '',
    tls_cipher_suite: text(handshake.cipher_suite) ?? '',
    tls_is_certificate_valid: check?.(handshake) ?? probeValidity(handshake, tls_failure),
    tls_network: networkOf(text(handshake.network) || (own[0]?.operation === 'quic_handshake_start' ? 'udp' : null)),
    tls_t: number(handshake.t),
  };
  addChain(columns, list(handshake.peer_certificates));
  addTraffic(columns, own);
  columns.tls_handshake_time ??= elapsed(handshake.t0 ?? handshake.started, handshake.t);
  const name = addressOf(serverName) === null ? serverName : null;
  const connectedAt = first?.operation === 'connect' ? number(first.t) : null;
  return Object.assign(operationOf(handshake, { ip, port, name }, columns), { connectedAt });
}
