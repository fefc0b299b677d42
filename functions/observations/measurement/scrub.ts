import ipaddr from 'ipaddr.js';
import { addressOf, SCRUBBED } from '../endpoints/addresses.js';
import { type Fields, label } from './values.js';

/** Takes the probe's own address and identifier out of every text of a row, in place. */
export type Scrubber = <Row extends object>(row: Row) => Row;

const COLON = '(?::|-|%3a)';

/** A shorter identifier would be found in other text by chance. */
const TELLING_ID_LENGTH = 8;
const LONGEST_ID = 256;
/** The columns that are not scrubbed: they come from us or the collector, or hold the identifier on purpose. */
const OWN_COLUMNS = new Set([
  'probe_id',
  'measurement_id',
  'measurement_uid',
  'session_id',
  'test_name',
  'bucket_date',
]);

/**
 * Reverse names have the numbers in either order, some padded with zeros, some as one number, and some as eight hex
 * digits. A mapped or NAT64 address has them as its last two groups.
 */
function ipv4Pattern({ octets }: ipaddr.IPv4): string {
  const spelled = (numbers: number[]): string => numbers.map((each) => `0{0,2}${each}`).join('(?:[._x-]|%2e)');
  const padded = octets.map((each) => String(each).padStart(3, '0')).join('');
  const bytes = Buffer.from(octets);
  const groups = [0, 2].map((at) => `0{0,3}${bytes.readUInt16BE(at).toString(16)}`).join(COLON);
  const decimal = `(?<=^|\\D|%[0-9a-f]{2})(?:${spelled(octets)}|${spelled(octets.toReversed())}|${padded}|${bytes.readUInt32BE()})(?!\\d)`;
  // A letter next to the hex digits may be part of a word, as in `cable5b2c3d4e`.
  const hex = `(?<=^|\\D|%[0-9a-f]{2})${bytes.toString('hex')}(?!\\d)`;
  return `${decimal}|${hex}|(?<=:ffff:|ff9b::)${groups}(?![0-9a-f])`;
}

/** A group may have leading zeros, and a run of zero groups may be written out or shortened. */
function ipv6Pattern(address: ipaddr.IPv6): string {
  const { parts } = address;
  const digits = Buffer.from(address.toByteArray()).toString('hex');
  const groups = parts.map((part, at) => {
    const group = (at === 0 ? '' : COLON) + (part === 0 ? '0{0,4}' : `0{0,3}${part.toString(16)}`);
    return part === 0 && parts[at - 1] === 0 ? `(?:${group})?` : group;
  });
  return `${groups.join('')}(?![0-9a-f])|${digits}|${[...digits].reverse().join('[.-]')}`;
}

/** Matches the address in any form that a URL, header or reverse name may use, but not as part of a longer address. */
function addressPattern(address: string): string {
  // An IPv4-mapped address is also sought as the IPv4 address that it holds.
  const forms = [ipaddr.parse(address), ipaddr.process(address)].map((form) =>
    form instanceof ipaddr.IPv4 ? ipv4Pattern(form) : ipv6Pattern(form),
  );
  return [...new Set(forms)].join('|');
}

/** Matches the identifier, also with any of its characters escaped for a URL or HTML. */
function idPattern(id: string): string {
  return id.replace(/[^a-z0-9]/giu, (sign) => {
    const code = sign.codePointAt(0) ?? 0;
    const plain = sign.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
    return `(?:${plain}|${Buffer.from(sign).toString('hex').replace(/../g, '%$&')}|&#0*${code};|&#x0*${code.toString(16)};)`;
  });
}

/** The address in `probe_ip`, which may come with a port, a prefix length or a zone. */
export function probeAddressOf(raw: Fields): string | null {
  const written = label(raw.probe_ip).replace(/\/\d*$/, '');
  return addressOf(written) ?? addressOf(written.replace(/:\d*$/, ''));
}

/** Today's probes scrub their own output and report 127.0.0.1. Old ones left their address wherever it appeared. */
export function scrubberOf({ raw }: { readonly raw: Fields }): Scrubber {
  const written = probeAddressOf(raw);
  const address = written === null || /^(127\.|0\.0\.0\.0$|::1?$|scrubbed$)/.test(written) ? null : written;
  const id = label(raw.probe_id).slice(0, LONGEST_ID);
  const patterns = [address && addressPattern(address), id.length >= TELLING_ID_LENGTH && idPattern(id)].filter(
    Boolean,
  );
  if (patterns.length === 0) return (row) => row;
  // Compiling a pattern for each measurement would slow tier 1, and few texts are long enough to hold an identifier.
  const shortest = address === null ? id.length : 0;
  let pattern: RegExp | undefined;
  const clean = (value: unknown): unknown => {
    if (typeof value !== 'string') return Array.isArray(value) ? value.map(clean) : value;
    if (value.length < shortest) return value;
    return value.replace((pattern ??= new RegExp(patterns.join('|'), 'gi')), '[scrubbed]');
  };
  return (row) => {
    for (const column in row) {
      if (OWN_COLUMNS.has(column)) continue;
      const value = row[column];
      const cleaned = column === 'ip' && value === address && value !== null ? SCRUBBED : clean(value);
      if (cleaned !== value) Reflect.set(row, column, cleaned);
    }
    return row;
  };
}
