import { once } from 'es-toolkit';
import { countryName } from '../../platform/countries.js';
import { DAY, fromIso, type Seconds, type TimeRange, toIso } from '../../platform/time.js';

// Formats shares, dates, lists and names for all claims. Claims are plain text, and their hostnames and titles are
// untrusted: escape them wherever they are shown.

const LIST = new Intl.ListFormat('en-GB');

/** Like `a, b, c and 4 more`. */
export function shortList(items: readonly string[], most = 3): string {
  return LIST.format(
    items.length > most + 1 ? [...items.slice(0, most), `${number(items.length - most)} more`] : items,
  );
}

/** The parts that apply, as a paragraph. */
export const sentences = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

export const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

/** The nettests of apps and circumvention tools, as their users know them. */
export const APP_NAMES: Readonly<Record<string, string>> = {
  whatsapp: 'WhatsApp',
  telegram: 'Telegram',
  signal: 'Signal',
  facebook_messenger: 'Facebook Messenger',
  tor: 'Tor',
  vanilla_tor: 'Tor without bridges',
  torsf: 'Tor with Snowflake',
  psiphon: 'Psiphon',
  riseupvpn: 'RiseupVPN',
  openvpn: 'OpenVPN',
};

/** Made on first use, since a formatter takes longer to make than a short command takes to run. */
function dates(month: 'long' | 'short'): (time: Seconds | string) => string {
  const formatter = once(
    () => new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', month, year: 'numeric' }),
  );
  return (time) => formatter().format(secondsOf(time) * 1000);
}

const secondsOf = (time: Seconds | string): Seconds => (typeof time === 'string' ? fromIso(time) : time);

export const longDate = dates('long');
export const shortDate = dates('short');
export const clock = (time: Seconds | string): string => toIso(secondsOf(time)).slice(11, 16);
/** For a table, like `2026-01-18 05:00 UTC`. */
export const readableTime = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
/** For a sentence, like `05:00 UTC on 18 January 2026`. */
export const moment = (time: Seconds | string): string => `${clock(time)} UTC on ${longDate(time)}`;

/** Like `8 to 24 November 2023`, or one date if both times are of the same day. */
export function dateSpan(first: Seconds | string, last: Seconds | string, spell = longDate): string {
  const [from, to] = [spell(first).split(' '), spell(last).split(' ')];
  const differing = from.findLastIndex((part, index) => part !== to[index]);
  return differing < 0 ? to.join(' ') : `${from.slice(0, differing + 1).join(' ')} to ${to.join(' ')}`;
}

/** With its last day, and not the first that is left out. */
export function periodName({ from, to }: TimeRange): string {
  return from % DAY === 0 && to % DAY === 0 ? dateSpan(from, to - 1) : `${moment(from)} to ${moment(to)}`;
}

export const number = (count: number): string => count.toLocaleString('en-US');

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** Never rounds a nonzero share to 0%, or an incomplete one to 100%. */
export function share(part: number, whole: number): string {
  if (whole === 0) return '–';
  const percent = Math.round((100 * part) / whole);
  return percent === 0 && part > 0 ? '<1%' : percent === 100 && part < whole ? '>99%' : `${percent}%`;
}

/** Like `36 of 48 (75%)`. */
export const partOfWhole = (part: number, whole: number): string =>
  `${number(part)} of ${number(whole)} (${share(part, whole)})`;

/** The parts of apps whose own names mean nothing to a reader. */
const PART_NAMES: Partial<Record<string, string>> = {
  'telegram/dc_pool': 'app servers',
  'whatsapp/endpoints': 'chat servers',
  'signal/sfu': 'calls',
  'tor/dir_port': 'directory ports',
  'tor/or_port': 'relays',
  'tor/or_port_dirauth': 'directory authorities',
  'tor/obfs4': 'obfs4 bridges',
};

/** `Telegram` for the app `telegram`, and `Telegram (web)` for its part. A hostname or a URL stays as it is. */
export function siteName(name: string): string {
  const [app = '', part] = name.split('/');
  if (!Object.hasOwn(APP_NAMES, app)) return name;
  return `${APP_NAMES[app]}${part && part !== 'all' ? ` (${PART_NAMES[name] ?? part.replaceAll('_', ' ')})` : ''}`;
}

/** Like `Safaricom (AS33771)`. */
export const networkName = (asn: number | string, name = ''): string => (name ? `${name} (AS${asn})` : `AS${asn}`);

/** Like `Kenya`, and `the United States`. */
export function placeName(probe_cc: string): string {
  const name = countryName(probe_cc);
  return /^United |Republic|Islands$|Territories$|^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles)$/.test(
    name,
  )
    ? `the ${name}`
    : name;
}
