import ipaddr from 'ipaddr.js';
import { addressOf, SCRUBBED } from '../endpoints/addresses.js';
import { type Fields, label } from './values.js';

/** Takes the probe's own address out of every text of a row, in place. */
export type Scrubber = <Row extends object>(row: Row) => Row;

const COLON = '(?::|-|%3a)';

function ipv4Pattern(address: ipaddr.IPv4): string {
  return `(?<=^|\\D|%[0-9a-f]{2})${address.octets.join('(?:[._-]|%2e)')}(?!\\d)`;
}

/** A group may have leading zeros, and a run of zero groups may be written out or shortened. */
function ipv6Pattern({ parts }: ipaddr.IPv6): string {
  const groups = parts.map((part, at) => {
    const group = (at === 0 ? '' : COLON) + (part === 0 ? '0{0,4}' : `0{0,3}${part.toString(16)}`);
    return part === 0 && parts[at - 1] === 0 ? `(?:${group})?` : group;
  });
  return `${groups.join('')}(?![0-9a-f])`;
}

/** The address however a URL, header or reverse name may spell it, but not as a part of a longer address. */
function patternOf(address: string): RegExp {
  // An IPv4-mapped address is also sought as the IPv4 address that it holds.
  const forms = [ipaddr.parse(address), ipaddr.process(address)].map((form) =>
    form instanceof ipaddr.IPv4 ? ipv4Pattern(form) : ipv6Pattern(form),
  );
  return new RegExp([...new Set(forms)].join('|'), 'gi');
}

/** The address in `probe_ip`, which may come with a port, a prefix length or a zone. */
export function probeAddressOf(raw: Fields): string | null {
  const written = label(raw.probe_ip).replace(/\/\d*$/, '');
  return addressOf(written) ?? addressOf(written.replace(/:\d*$/, ''));
}

/** Today's probes scrub their own output and report 127.0.0.1. Old ones left their address wherever it appeared. */
export function scrubberOf({ raw }: { readonly raw: Fields }): Scrubber {
  const address = probeAddressOf(raw);
  if (address === null || /^(127\.|0\.0\.0\.0$|::1?$|scrubbed$)/.test(address)) return (row) => row;
  const pattern = patternOf(address);
  // Every spelling of an IPv4 address holds its last number, which spares most texts the pattern.
  const sign = address.includes(':') ? '' : address.slice(address.lastIndexOf('.') + 1);
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return value.includes(sign) ? value.replace(pattern, '[scrubbed]') : value;
    return Array.isArray(value) ? value.map(clean) : value;
  };
  return (row) => {
    for (const column in row) {
      const value = row[column];
      const cleaned = column === 'ip' && value === address ? SCRUBBED : clean(value);
      if (cleaned !== value) Reflect.set(row, column, cleaned);
    }
    return row;
  };
}
