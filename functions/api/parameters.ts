import { z } from 'zod';
import { countrySchema } from '../platform/config-schema.js';
import { DAY, type Seconds, startOfDay, type TimeRange, timeSchema } from '../platform/time.js';
import { nameIn, splitList } from '../queries/typed-names.js';
import { BadParameter } from './route.js';

const MAX_PAGE = 10_000;
export const MAX_GROUPS = 50_000;
const MAX_OFFSET = 1_000_000;
const MAX_VALUES = 100;
/** Longer than OONI's whole archive. The limits on rows and query time are what bound the cost. */
const MAX_DAYS = 20 * 366;

export const text = z.string().max(2000);
export const country = countrySchema.describe('Two letters, in either case');
export const hostname = z.string().trim().toLowerCase().max(300);
/** About the longest URL that browsers and proxies accept. */
const LONGEST_URL = 8000;
export const siteName = z
  .string()
  .max(LONGEST_URL)
  .transform(nameIn)
  .pipe(z.string().max(300))
  .describe('A hostname, URL or app, which stands for its whole service; or a word, for what `sites` finds');
export const toggle = z.stringbool();

export const asn = z
  .string()
  .trim()
  .regex(/^(AS)?\d{1,10}$/i, 'must be like 8048 or AS8048')
  .transform((value) => Number(value.replace(/^AS/i, '')))
  .pipe(z.number().max(2 ** 32 - 1))
  .describe('Like 8048 or AS8048');

/** A parameter that may be given several times, each with one value or several between commas. */
export function many<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((values: string[]) => values.flatMap(splitList), z.array(item).max(MAX_VALUES)).default([]);
}

/** A parameter that holds several values between commas. */
export function commaSeparated<Value>(item: z.ZodType<Value, string>): z.ZodType<Value[]> {
  return z
    .string()
    .default('')
    .transform((values) => values.split(',').flatMap((value) => value.trim() || []))
    .pipe(z.array(item).max(MAX_VALUES))
    .describe('One or more, between commas');
}

// An unescaped plus sign before a zone's offset arrives as a space.
const time = z
  .string()
  .transform((value) => value.replace(/(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$/, '$1+$2'))
  .pipe(timeSchema);

export const range = {
  since: time.optional().describe('The first moment that is included: an ISO 8601 date or time, in UTC unless it says'),
  until: time.optional().describe('The first moment that is left out. Default: the end of today'),
};

export const paging = {
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(100),
  offset: z.coerce.number().int().min(0).max(MAX_OFFSET).default(0),
};

/** The output options, which every route with `results` accepts without declaring them. */
export const output = z.object({
  format: z
    .string()
    .toUpperCase()
    .pipe(z.enum(['JSON', 'CSV']))
    .default('JSON')
    .describe('JSON or CSV'),
  download: toggle.default(false).describe('Send the reply as a file'),
  cite: toggle.default(false).describe("Put the reply's citation, if it has one, on a line above the CSV"),
});

export const GRAINS = {
  hour: 'toStartOfHour(measurement_start_time)',
  six_hours: 'toStartOfInterval(toDateTime(measurement_start_time), INTERVAL 6 HOUR)',
  day: 'toStartOfDay(measurement_start_time)',
  auto: 'toStartOfDay(measurement_start_time)',
  week: 'toDateTime(toStartOfWeek(measurement_start_time))',
  month: 'toDateTime(toStartOfMonth(measurement_start_time))',
  year: 'toDateTime(toStartOfYear(measurement_start_time))',
};

/** One of an object's keys. */
export function keyOf<Key extends string>(choices: Readonly<Record<Key, unknown>>): z.ZodEnum<{ [Name in Key]: Name }> {
  return z.enum(Object.keys(choices) as Key[]);
}

export const grain = keyOf(GRAINS).default('day').describe('Weeks begin on Sunday');

export interface Bounds {
  readonly since?: Seconds | undefined;
  readonly until?: Seconds | undefined;
}

/** The requested half-open range. Without `since`, it starts `days` before the day of `until`. */
export function rangeFrom(
  { since, until }: Bounds,
  { now, days }: { readonly now: Seconds; readonly days: number },
): TimeRange {
  const to = until ?? Math.max(startOfDay(now) + DAY, since ?? 0);
  const from = since ?? Math.max(0, startOfDay(until ?? now) - days * DAY);
  if (from > to) throw new BadParameter('since', 'must not be after until');
  if (to - from > MAX_DAYS * DAY) throw new BadParameter('since', `must be at most ${MAX_DAYS} days before until`);
  return { from, to };
}

/** Refuses an aggregate with too many rows. Query with a limit of `MAX_GROUPS + 1`, so that the excess shows. */
export function withinLimit<Row>(rows: Row[]): Row[] {
  if (rows.length <= MAX_GROUPS) return rows;
  throw new BadParameter(
    'since',
    `gives more than ${MAX_GROUPS} rows: narrow the range, add a filter or group by less`,
  );
}
