// Twelve years of probes, and the tools that copied their output, write the same value in many ways. These readers take
// any JSON and never throw. zod is not used here, since it would copy every measurement and reject unusual ones.
import { isUtf8 } from 'node:buffer';
import type { Seconds } from '../../platform/time.js';

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});
const NUMERIC = /^\s*-?\d+(?:\.\d+)?(?:e[+-]?\d+)?\s*$/i;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The objects of a list. A lone object is a list of one. */
export function records(value: unknown): Fields[] {
  return isFields(value) ? [value] : list(value).filter(isFields);
}

/** The bytes of `{"format": "base64", "data": ...}`. */
export function binary(value: unknown): Buffer | null {
  const { format, data } = fields(value);
  return format === 'base64' && typeof data === 'string' ? Buffer.from(data, 'base64') : null;
}

export function text(value: unknown): string | null {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const bytes = binary(value);
  return bytes && decode(bytes);
}

/** Bytes from the wire are UTF-8 if they can be, else Latin-1, which loses none. */
export function decode(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** A name or version: short, since every row of its measurement repeats it. */
export function label(value: unknown): string {
  return text(value)?.trim().slice(0, 256) ?? '';
}

export function texts(value: unknown): string[] {
  return list(value)
    .map(text)
    .filter((item) => item !== null);
}

export function number(value: unknown): number | null {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && value.length < 32 && NUMERIC.test(value) ? Number(value) : null;
}

export function flag(value: unknown): 0 | 1 | null {
  if (typeof value === 'boolean') return value ? 1 : 0;
  const word = text(value)?.toLowerCase();
  if (word === 'true' || word === '1') return 1;
  return word === 'false' || word === '0' ? 0 : null;
}

/** `AS137`, `as137`, `137` or 137. Anything else is 0. */
export function asNumber(value: unknown): number {
  const asn = number(typeof value === 'string' ? value.replace(/^\s*AS/i, '') : value) ?? 0;
  return Number.isInteger(asn) && asn > 0 && asn < 2 ** 32 ? asn : 0;
}

const YEAR_FIRST =
  /^(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?:[T _]+(\d\d?):?(\d\d)(?::?(\d\d)([.,]\d+)?)?)? ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?(?: UTC)?)?$/i;
const MONTH_NAMED =
  /^(?:[a-z]{3,9},? )?(?:\d\d? [a-z]{3,9}|[a-z]{3,9} \d\d?),? \d{4},? \d\d?:\d\d(?::\d\d)?(?: [AP]M)?( GMT| UTC| [+-]\d{4})?$/i;

const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}),?/;

/** Puts the year of a date first if the order is unambiguous: with dots the day comes first, and no month is above twelve. */
function withYearFirst(written: string): string {
  return written.replace(YEAR_LAST, (whole, first: string, separator: string, second: string, year: string) => {
    if (separator === '.' || Number(first) > 12 || Number(first) === Number(second))
      return `${year}-${second}-${first}`;
    return Number(second) > 12 ? `${year}-${first}-${second}` : whole;
  });
}

/** A time whose day and month cannot be confused, or Unix seconds or milliseconds. UTC unless it says otherwise. */
export function time(value: unknown): Seconds | null {
  const written = text(value)?.trim() ?? '';
  if (written.length > 64) return null;
  if (/^\d{9,13}(\.\d+)?$/.test(written)) return Number(written) / (Number(written) > 1e11 ? 1000 : 1);
  const named = MONTH_NAMED.exec(written);
  if (named) return Date.parse(named[1] ? written : `${written} UTC`) / 1000 || null;
  const match = YEAR_FIRST.exec(withYearFirst(written));
  if (!match) return null;
  const [, year, , month, day, hour = 0, minute = 0, second = 0, fraction = '', sign, zoneHours = 0, zoneMinutes = 0] =
    match;
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day), Number(hour), Number(minute)));
  const exists = date.getUTCFullYear() === Number(year) && date.getUTCMonth() === Number(month) - 1;
  if (!exists || Number(hour) > 23 || Number(minute) > 59 || Number(second) > 60) return null;
  const zone = (sign === '-' ? -60 : 60) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return date.getTime() / 1000 + Number(second) + Number(fraction.replace(',', '.')) - zone;
}
