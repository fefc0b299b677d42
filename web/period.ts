import { type Extent, get, parameter, type Query } from './api.js';

const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const STEPS = { hour: HOUR, six_hours: 6 * HOUR, day: DAY, week: 7 * DAY };
/** The API's weeks begin on Sunday, and 1970 began on a Thursday. */
const SUNDAY = 3 * DAY;

/** A half-open range in milliseconds. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A span in whole steps of a grain that the API knows. */
export interface Period extends Span {
  readonly grain: string;
  readonly step: number;
}

export const iso = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;

/** The finest grain that cuts the span into at most this many columns. */
export function periodOf({ from, to }: Span, columns: number): Period {
  const [grain, step] = Object.entries(STEPS).find(([, size]) => (to - from) / size <= columns) ?? ['week', STEPS.week];
  const floor = (time: number): number => Math.floor((time - SUNDAY) / step) * step + SUNDAY;
  return { from: floor(from), to: floor(to - 1) + step, grain, step };
}

export function startsOf({ from, to, step }: Period): number[] {
  return Array.from({ length: (to - from) / step }, (_, index) => from + index * step);
}

export function bounds({ from, to }: Span): Query {
  return { since: iso(from), until: iso(to) };
}

function timeParameter(name: string): number | undefined {
  const text = parameter(name);
  if (text === undefined) return undefined;
  const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  if (!/^\d{4}-/.test(text) || Number.isNaN(time))
    throw new Error(`${name} in the address must be a date like 2026-01-18`);
  return time;
}

/** The span in the page's address. An end that it leaves out comes from the fallback. */
export function chosenSpan(fallback: Span): Span {
  const [since, until] = [timeParameter('since'), timeParameter('until')];
  const length = fallback.to - fallback.from;
  const from = since ?? (until !== undefined && until <= fallback.from ? until - length : fallback.from);
  const to = until ?? (from >= fallback.to ? from + length : fallback.to);
  if (from >= to) throw new Error('The start of the range must be before its end');
  return { from, to };
}

/** The newest days with data for a country, a site or anything; undefined if there is none. */
export async function latestSpan(filter: Query = {}): Promise<Span | undefined> {
  const { since, until } = await get<Extent>('extent', filter);
  return since && until ? { from: Date.parse(since), to: Date.parse(until) } : undefined;
}
