import { addressOf, SCRUBBED } from '../endpoints/addresses.js';
import type { Measurement } from './measurement.js';
import { text } from './values.js';

/** Takes the probe's own address out of every text of a row, in place. */
export type Scrubber = <Row extends object>(row: Row) => Row;

/** The address however a URL, header or reverse name may spell it, but not as a part of a longer address. */
function patternOf(address: string, written: string): RegExp {
  if (!address.includes(':')) {
    return new RegExp(`(?<=^|\\D|%[0-9a-f]{2})${address.replaceAll('.', '(?:[._-]|%2e)')}(?!\\d)`, 'gi');
  }
  const forms = [address, written.replace(/[^0-9a-f:.]/gi, '')].map((form) => form.replaceAll(':', '(?::|-|%3a)'));
  return new RegExp(`(?:${forms.join('|')})(?![0-9a-f])`, 'gi');
}

/** Today's probes scrub their own output and report 127.0.0.1. Old ones left their address wherever it appeared. */
export function scrubberOf({ raw }: Measurement): Scrubber {
  const written = text(raw.probe_ip) ?? '';
  const address = addressOf(written);
  if (address === null || /^(127\.|0\.0\.0\.0$|::1?$|scrubbed$)/.test(address)) return (row) => row;
  const pattern = patternOf(address, written);
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return value.replace(pattern, '[scrubbed]');
    return Array.isArray(value) ? value.map(clean) : value;
  };
  return (row) => {
    for (const [column, value] of Object.entries(row)) {
      Reflect.set(row, column, column === 'ip' && value === address ? SCRUBBED : clean(value));
    }
    return row;
  };
}
