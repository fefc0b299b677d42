import { hash, X509Certificate } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { fields, text } from '../measurement/values.js';
import type { WebRow } from './operation.js';

/** Parsing a certificate costs as much as the rest of a measurement, and the same few recur all day. */
const leaves = new LRUCache<string, WebRow>({
  maxSize: 32 * 1024 * 1024,
});

/** The DER of a certificate in base64, as probes write it. */
export function base64Of(certificate: unknown): string {
  return (text(fields(certificate).data ?? certificate) ?? '').replace(/^-----BEGIN CERTIFICATE-----/, '');
}

function fingerprintOf(base64: string): string {
  return hash('sha256', Buffer.from(base64, 'base64'));
}

export function parseCertificate(base64: string): X509Certificate | undefined {
  try {
    return new X509Certificate(Buffer.from(base64, 'base64'));
  } catch {
    return undefined;
  }
}

/** Node gives a name's parts one a line, already escaped, in the reverse of RFC 4514's order. An empty name is absent. */
function distinguishedName(lines = ''): string {
  return lines.split('\n').reverse().join(',');
}

function commonName(lines = ''): string {
  return /^CN=(.*)$/m.exec(lines)?.[1]?.replace(/\\(.)/g, '$1') ?? '';
}

/** Node writes an entry as a JSON string if it holds a comma or a quote, with the comma escaped. */
function dnsNames(altNames = ''): string[] {
  return altNames
    .split(', ')
    .filter((entry) => entry.startsWith('DNS:'))
    .map((entry) => (entry.startsWith('DNS:"') ? (JSON.parse(entry.slice(4)) as string) : entry.slice(4)));
}

function readLeaf(base64: string, tls_end_entity_certificate_fingerprint: string): WebRow {
  const certificate = parseCertificate(base64);
  if (!certificate) return { tls_end_entity_certificate_fingerprint };
  const { subject, issuer, subjectAltName, validFrom, validTo } = certificate;
  return {
    tls_end_entity_certificate_fingerprint,
    tls_end_entity_certificate_subject: distinguishedName(subject),
    tls_end_entity_certificate_subject_common_name: commonName(subject),
    tls_end_entity_certificate_issuer: distinguishedName(issuer),
    tls_end_entity_certificate_issuer_common_name: commonName(issuer),
    tls_end_entity_certificate_san_list: dnsNames(subjectAltName),
    tls_end_entity_certificate_not_valid_before: Date.parse(validFrom) / 1000,
    tls_end_entity_certificate_not_valid_after: Date.parse(validTo) / 1000,
  };
}

/** Adds the columns of a certificate chain, leaf first. A leaf that does not parse still has its fingerprint. */
export function addChain(row: WebRow, chain: readonly unknown[]): void {
  const [fingerprint, ...issuers] = chain.map((certificate) => fingerprintOf(base64Of(certificate)));
  if (fingerprint === undefined) return;
  let leaf = leaves.get(fingerprint);
  if (!leaf) {
    const base64 = base64Of(chain[0]);
    leaves.set(fingerprint, (leaf = readLeaf(base64, fingerprint)), { size: base64.length + 1024 });
  }
  row.tls_certificate_chain_length = chain.length;
  row.tls_certificate_chain_fingerprints = issuers;
  Object.assign(row, leaf);
}
