import { text } from '../measurement/values.js';
import { windowsFailureOf } from './windows-failures.js';

/** Messages of operating systems and of Go that probes pass on as `unknown_failure`. The first that occurs counts. */
const FRAGMENTS: readonly (readonly [fragment: string, failure: string])[] = [
  ['A socket operation was attempted to an unreachable network', 'network_unreachable'],
  ['connect: network is unreachable', 'network_unreachable'],
  ['No connection could be made because the target machine actively refused it', 'connection_refused'],
  ["connect: can't assign requested address", 'address_not_available'],
  [': server misbehaving', 'dns_server_misbehaving'],
  ['tls: first record does not look like a TLS handshake', 'invalid_record'],
  ['remote error: tls: handshake failure', 'tls_handshake_failure'],
  ['remote error: tls: illegal parameter', 'tls_illegal_parameter'],
  ['certificate has expired or is not yet valid', 'ssl_invalid_certificate'],
  ['tls: internal error', 'internal_error'],
  ['tls: access denied', 'access_denied'],
  ['read: connection refused', 'connection_refused'],
  ['HTTP/1.x transport connection broken: malformed HTTP version', 'http_malformed_response'],
  ['net/http: timeout awaiting response headers', 'http_timeout'],
  ['read: operation timed out', 'timed_out'],
  ['connect: operation timed out', 'timed_out'],
  [': No address associated with hostname', 'dns_nxdomain_error'],
  [': connect: bad file descriptor', 'bad_file_descriptor'],
  ['stream error: stream ID', 'http_stream_error'],
  ['readLoopPeekFailLocked: <nil>', 'http_golang_bug'],
  ['connect: no route to host', 'host_unreachable'],
  ['getaddrinfow: The requested name is valid, but no data of the requested type was found.', 'dns_no_answer'],
  ['An existing connection was forcibly closed by the remote host', 'connection_reset'],
  ["wsarecv: Connessione in corso interrotta forzatamente dall'host remoto.", 'connection_reset'],
  [
    'This is usually a temporary error during hostname resolution and means that the local server did not receive a response from an authoritative server',
    'dns_temporary_failure',
  ],
  ['Der angeforderte Name ist gültig, es wurden jedoch keine Daten des angeforderten Typs gefunden', 'dns_no_answer'],
  [
    'getaddrinfow: Ceci est habituellement une erreur temporaire qui se produit durant la résolution du nom d’hôte et qui signifie que le serveur local n’a pas reçu de réponse d’un serveur faisant autorité',
    'dns_temporary_failure',
  ],
  [
    'getaddrinfow: Dies ist normalerweise ein zeitweiliger Fehler bei der Auflösung von Hostnamen. Grund ist, dass der lokale Server keine Rückmeldung vom autorisierenden Server erhalten hat.',
    'dns_temporary_failure',
  ],
  [
    'getaddrinfow: Este é geralmente um erro temporário durante a resolução de nomes de anfitrião e significa que o servidor local não recebeu uma resposta de um servidor autoritário',
    'dns_temporary_failure',
  ],
  [
    'getaddrinfow: Éste es normalmente un error temporal durante la resolución de nombres de host y significa que el servidor local no recibió una respuesta de un servidor autoritativo',
    'dns_temporary_failure',
  ],
  ['address family not supported by protocol', 'address_family_not_supported'],
  ['certificate verify failed', 'ssl_invalid_certificate'],
  ['connection reset by peer', 'connection_reset'],
  ['software caused connection abort', 'connection_aborted'],
  ['connect: connection refused', 'connection_refused'],
  [': connection timed out', 'timed_out'],
  [': i/o timeout', 'generic_timeout_error'],
  [': no such host', 'dns_nxdomain_error'],
];

/** Names of ooniprobe 2 and Measurement Kit that have exactly one successor. `dns_lookup_error` has several. */
const RENAMED = new Map([
  ['connection_refused_error', 'connection_refused'],
  ['tcp_timed_out_error', 'generic_timeout_error'],
  ['deferred_timeout_error', 'generic_timeout_error'],
  ['timeout-reached', 'generic_timeout_error'],
  ['dns_host_or_service_not_provided_or_not_known', 'dns_nxdomain_error'],
]);

/** The first probes in Go left their HTTP client's words before the name. */
const WRAPPED = /^(?:Get|Post) \S+: ([a-z_]+)$/;

/** A failure as it was written, or null if there was none. */
export function failureText(value: unknown): string | null {
  const failure = text(value);
  return !failure || failure === 'false' ? null : failure;
}

/** A probe's failure under the name that today's probes would give it. */
export function failureOf(value: unknown): string | null {
  const failure = failureText(value);
  if (failure === null) return null;
  if (!/^(unknown_failure|ssl_error)/.test(failure))
    return RENAMED.get(failure) ?? WRAPPED.exec(failure)?.[1] ?? windowsFailureOf(failure) ?? failure;
  return FRAGMENTS.find(([fragment]) => failure.includes(fragment))?.[1] ?? windowsFailureOf(failure) ?? failure;
}
