import type { Span } from '../functions/api/charts/time-axis.js';
import { get, parameter, type Query } from './api.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const STEPS = { hour: HOUR, six_hours: 6 * HOUR, day: DAY, week: 7 * DAY };
/** The API's weeks begin on Sunday, and 1970 began on a Thursday. */
const SUNDAY = 3 * DAY;

export type { Span };

/** A span, and the grain of the API in which it is drawn. */
export interface Period extends Span {
  readonly grain: string;
  readonly step: number;
}

export const iso = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
export const dayOf = (time: number): string => iso(time).slice(0, 10);

/** The finest grain that cuts the span into about this many columns at most. */
export function periodOf({ from, to }: Span, columns: number): Period {
  const [grain, step] = Object.entries(STEPS).find(([, size]) => (to - from) / size <= columns) ?? ['week', STEPS.week];
  return { from, to, grain, step };
}

/** Cuts a period into columns. The first and last are clipped to it, so that no chart counts data outside the range. */
export function columnsOf({ from, to, step }: Period): Span[] {
  const first = Math.floor((from - SUNDAY) / step) * step + SUNDAY;
  return Array.from({ length: Math.ceil((to - first) / step) }, (_, index) => ({
    from: Math.max(from, first + index * step),
    to: Math.min(to, first + (index + 1) * step),
  }));
}

export function wholeDays({ from, to }: Span): Span {
  return { from: Math.floor(from / DAY) * DAY, to: Math.ceil(to / DAY) * DAY };
}

/** A date if the time is a midnight, which makes for shorter addresses. */
const shortIso = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : time % DAY === 0 ? dayOf(time) : iso(time);

export function bounds({ from, to }: Partial<Span>): Query {
  return { since: shortIso(from), until: shortIso(to) };
}

export function spanOf({ since, until }: { readonly since: string; readonly until: string }): Span {
  return { from: Date.parse(since), to: Date.parse(until) };
}

/** Like `2026-01-18 to 2026-01-20`, both included, or with times if it is not of whole days. */
export function spanText({ from, to }: Span): string {
  const [first, last] = [dayOf(from), dayOf(to - 1)];
  if (from % DAY === 0 && to % DAY === 0) return first === last ? first : `${first} to ${last}`;
  const clock = (time: number): string => iso(time).slice(11, 16);
  return `${first} ${clock(from)} to ${first === dayOf(to) ? '' : `${dayOf(to)} `}${clock(to)} UTC`;
}

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d)(:\d\d(?::\d\d)?)?(?:\.\d+)?(Z|[+ -]\d\d:\d\d)?)?$/;

/** Parses an ISO 8601 date or time into milliseconds, or NaN if it is invalid. */
function readTime(text: string): number {
  const [, day = '', hour = '00', rest = ':00', zone = 'Z'] = TIME.exec(text) ?? [];
  const midnight = Date.parse(day);
  // Date.parse turns 30 February into a day of March. An unescaped plus sign arrives as a space.
  return midnight >= 0 && dayOf(midnight) === day ? Date.parse(`${day}T${hour}${rest}${zone.replace(' ', '+')}`) : NaN;
}

/** The URL's `since` and `until`, each NaN if it is invalid. The same day in both means that whole day. */
export function rangeInUrl(): Partial<Span> {
  const [from, to] = [parameter('since'), parameter('until')].map((text) => (text ? readTime(text) : undefined));
  return { from, to: to !== undefined && to === from && to % DAY === 0 ? to + DAY : to };
}

/** Like `rangeInUrl`, but throws if a date is invalid or the range is empty. */
export function validRangeInUrl(): Partial<Span> {
  const { from, to } = rangeInUrl();
  for (const [name, time] of Object.entries({ since: from, until: to }))
    if (Number.isNaN(time)) throw new Error(`“${parameter(name)}” is not a date. Write it like 2026-01-18`);
  if (from !== undefined && to !== undefined && from >= to)
    throw new Error('The start of the range must be before its end');
  return { from, to };
}

/** The range in the page's URL. A missing end comes from the fallback. */
export function chosenSpan(fallback: Span): Span {
  const { from: since, to: until } = validRangeInUrl();
  const length = fallback.to - fallback.from;
  const from = since ?? (until !== undefined && until <= fallback.from ? Math.max(0, until - length) : fallback.from);
  return { from, to: until ?? (from >= fallback.to ? from + length : fallback.to) };
}

/** The newest days with data for a country, a site or anything; undefined if there is none. */
export async function latestSpan(filter: Query = {}): Promise<Span | undefined> {
  const { since, until } = await get('extent', filter);
  return since && until ? spanOf({ since, until }) : undefined;
}
