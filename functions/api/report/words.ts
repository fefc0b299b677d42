import { countryName } from '../../platform/countries.js';
import { DAY, fromIso, type Seconds, type TimeRange, toIso } from '../../platform/time.js';
import type { Content } from './content.js';

// A report is for people who know nothing of networks: it spells out dates, apps and operators.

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

const dates = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', ...options });
const LONG = dates({ month: 'long', year: 'numeric' });
const SHORT = dates({ month: 'short', year: 'numeric' });

const secondsOf = (time: Seconds | string): Seconds => (typeof time === 'string' ? fromIso(time) : time);

export const longDate = (time: Seconds | string): string => LONG.format(secondsOf(time) * 1000);
export const shortDate = (time: Seconds | string): string => SHORT.format(secondsOf(time) * 1000);
export const clock = (time: Seconds | string): string => toIso(secondsOf(time)).slice(11, 16);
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

/** It never rounds some to none, or most to all. */
export function share(part: number, whole: number): string {
  if (whole === 0) return '–';
  const percent = Math.round((100 * part) / whole);
  return percent === 0 && part > 0 ? '<1%' : percent === 100 && part < whole ? '>99%' : `${percent}%`;
}

export const siteName = (site: string): string => (Object.hasOwn(APP_NAMES, site) ? (APP_NAMES[site] ?? site) : site);

/** Like `Safaricom (AS33771)`. */
export function networkName({ by }: Content, asn: number | string): string {
  const name = by.network.find(({ key }) => key === String(asn))?.name.replace(/^AS\d+ ?/, '');
  return name ? `${name} (AS${asn})` : `AS${asn}`;
}

/** Like `Kenya`, and `the United States`. */
export function placeName(probe_cc: string): string {
  const name = countryName(probe_cc);
  return /^United |Republic$|Islands$|Territories$|^(Netherlands|Philippines|Bahamas|Gambia|Maldives|Comoros|Seychelles)$/.test(
    name,
  )
    ? `the ${name}`
    : name;
}
