/** How access failed, as layer.action.qualifier, with words for a reader. A site that is down has one too. */
export const MECHANISMS = {
  'dns.injection.blockpage': 'DNS answers that lead to a known blockpage',
  'dns.injection.bogon': 'DNS answers with an address that cannot be routed',
  'dns.injection.other': 'DNS answers with a wrong address',
  'dns.injection.foreign': "DNS answers that lead to another country's blockpage",
  'dns.nxdomain': 'DNS answers that the name has no address',
  'dns.refused': 'DNS queries that are refused or fail',
  'dns.timeout': 'DNS queries that time out',
  'tcp.reset': 'connections that are reset',
  'tcp.timeout': 'connections that time out',
  'tcp.refused': 'connections that are refused',
  'ip.unreachable': 'addresses that cannot be reached',
  'tls.reset.sni': 'TLS handshakes that are cut once the site is named',
  'tls.reset.other': 'TLS handshakes that are cut',
  'tls.timeout': 'TLS handshakes that time out',
  'tls.mitm.self_signed': 'a self-signed certificate in place of the real one',
  'tls.mitm.ca_signed': 'another certificate in place of the real one',
  'tls.certificate': "a fault in the site's own certificate",
  'tls.certificate.unverified': 'a certificate that the probe did not accept',
  'tls.declined': 'TLS handshakes that the other side declines',
  'tls.ech': 'TLS handshakes that fail only with Encrypted Client Hello',
  'tls.quic': 'QUIC handshakes that fail',
  'tunnel.bootstrap': 'a tunnel that cannot be set up',
  'tunnel.unusable': 'a fetch through the tunnel that fails',
  'http.captive_portal': "what looks like a gateway's sign-in page",
  'http.blockpage': 'a blockpage',
  'http.blockpage.foreign': "another country's blockpage",
  'http.redirect': 'a redirect that does not lead to the site',
  'http.error': 'HTTP requests that fail',
  'http.timeout': 'HTTP requests that time out',
  'http.reset.host': 'HTTP requests that are cut once the site is named',
  'http.server_refusal': 'a refusal by the site itself',
  throttle: 'transfers that stall',
} as const;

export type Mechanism = keyof typeof MECHANISMS;

/** Words for a mechanism. Imported rows may have none, or only a layer. */
export function describeMechanism(mechanism: string): string {
  return (MECHANISMS as Partial<Record<string, string>>)[mechanism] ?? mechanism;
}
