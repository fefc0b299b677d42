import { z } from 'zod';
import { UsageError } from './errors.js';

/** Times in code are Unix seconds. They bind to `DateTime` query parameters and columns as they are. */
export type Seconds = number;

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

/** Half-open: `from` is inside and `to` is not. */
export interface TimeRange {
  readonly from: Seconds;
  readonly to: Seconds;
}

/** All that a `DateTime` column can hold, in whole days, less a year's margin at the top for sums. */
export const ALL_TIME: TimeRange = { from: 0, to: Date.UTC(2105, 0, 1) / 1000 };

export function startOfHour(time: Seconds): Seconds {
  return Math.floor(time / HOUR) * HOUR;
}

export function startOfDay(time: Seconds): Seconds {
  return Math.floor(time / DAY) * DAY;
}

/** The month that holds a time, or the one so many after it. */
export function monthOf(time: Seconds, later = 0): TimeRange {
  const date = new Date(time * 1000);
  const start = (months: number): Seconds => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months) / 1000;
  return { from: start(later), to: start(later + 1) };
}

/** The start of each hour or day that the range overlaps. */
export function stepsOf(range: TimeRange, step: typeof HOUR | typeof DAY): Seconds[] {
  const first = Math.floor(range.from / step) * step;
  return Array.from({ length: Math.max(0, Math.ceil((range.to - first) / step)) }, (_, index) => first + index * step);
}

/** The whole days that a range overlaps. */
export function daysOver(range: TimeRange): TimeRange {
  return { from: startOfDay(range.from), to: Math.ceil(range.to / DAY) * DAY };
}

/** Like `2026-01-18T05:00:00Z`. */
export function toIso(time: Seconds): string {
  return `${new Date(time * 1000).toISOString().slice(0, 19)}Z`;
}

/** Reads a time as the database returns it. */
export function fromIso(text: string): Seconds {
  return Date.parse(text) / 1000;
}

const ISO_TIME =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?)? ?(?:Z|UTC|([+-])(\d\d)(?::?([0-5]\d))?)?$/i;

function readTime(text: string): Seconds | undefined {
  const match = ISO_TIME.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, hour = '00', minute = '00', second = '00', sign, zoneHours = 0, zoneMinutes = 0] = match;
  const date = `${year}-${month}-${day}`;
  const local = fromIso(`${date}T${hour}:${minute}:${second}Z`);
  // Date.parse turns 30 February into a day of March.
  if (Number.isNaN(local) || !toIso(fromIso(date)).startsWith(date)) return undefined;
  const time = local - (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE);
  return time >= ALL_TIME.from && time <= ALL_TIME.to ? time : undefined;
}

function notATime(text: string): string {
  return `"${text}" is not a time from 1970 to 2104. Write it like 2026-01-18, 2026-01-18T05 or 2026-01-18T05:00:00Z`;
}

/** Reads an ISO 8601 date, hour or instant, in UTC unless it says otherwise. */
export function parseTime(text: string): Seconds {
  const time = readTime(text);
  if (time === undefined) throw new UsageError(notATime(text));
  return time;
}

/** `parseTime` for workflow inputs and API parameters. */
export const timeSchema = z.string().transform((text, context): Seconds => {
  const time = readTime(text);
  if (time === undefined) context.addIssue({ code: 'custom', message: notATime(text) });
  return time ?? z.NEVER;
});
