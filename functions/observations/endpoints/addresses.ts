import { isIPv4, isIPv6 } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { number, text } from '../measurement/values.js';

/** The `ip` of an endpoint at the probe's own address, or at a private bridge. */
export const SCRUBBED = 'scrubbed';

export interface Endpoint {
  readonly ip: string | null;
  readonly port: number | null;
  /** What stood in the place of an address, as with old probes and proxies. */
  readonly name: string | null;
}

/** Normalising an IPv6 address takes ten times as long as a cache lookup, and several layers ask for each address. */
const spellings = new LRUCache<string, { readonly address: string | null }>({ max: 20_000 });

function spell(written: string): string | null {
  const bare = written
    .trim()
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/%.*/, '');
  if (bare === SCRUBBED || isIPv4(bare)) return bare;
  return isIPv6(bare) && ipaddr.IPv6.isValid(bare) ? ipaddr.IPv6.parse(bare).toRFC5952String() : null;
}

/** An address in canonical form, `scrubbed`, or null for anything else. */
export function addressOf(value: unknown): string | null {
  if (typeof value !== 'string' || value.length > 64) return null;
  if (isIPv4(value)) return value;
  let spelling = spellings.get(value);
  if (!spelling) spellings.set(value, (spelling = { address: spell(value) }));
  return spelling.address;
}

/** A name in lower-case ASCII (Punycode), with no final dot. */
export function hostnameOf(value: unknown): string | null {
  const name = text(value)?.trim().slice(0, 1024).replace(/\.$/, '').toLowerCase();
  if (!name) return null;
  return /^[ -~]*$/.test(name) ? name : domainToASCII(name) || name;
}

export function portOf(value: unknown): number | null {
  const port = number(value);
  return port !== null && Number.isInteger(port) && port >= 0 && port <= 65_535 ? port : null;
}

export function endpointAt(host: unknown, port: unknown): Endpoint {
  const ip = addressOf(host);
  return { ip, port: portOf(port), name: ip === null ? hostnameOf(host) : null };
}

/** Reads `host:port`, `[host]:port` or a bare host. */
export function endpointOf(value: unknown): Endpoint {
  const written = text(value) ?? '';
  const [, host = written, port] = /^(\[.*\]|[^:]*):(\d*)$/.exec(written.slice(0, 1024)) ?? [];
  return endpointAt(host, port);
}

export function urlOf(value: string | null, base?: string | null): URL | null {
  return value ? URL.parse(value, base ?? undefined) : null;
}

/** The host of a URL: a name, or an address without brackets. */
export function hostOf(url: URL | null): string | null {
  return url && (addressOf(url.hostname) ?? hostnameOf(url.hostname));
}
