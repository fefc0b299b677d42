import { z } from 'zod';
import { countrySchema } from './config-schema.js';
import { ALL_TIME, startOfHour, type TimeRange, timeSchema } from './time.js';

export const testNameSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\w-]{1,64}$/, 'a test has a name like web_connectivity');

/** The hostname in a URL, in `host:port` or by itself, in one spelling. Empty if there is none. */
export function hostnameIn(text: string): string {
  const url = `http://${text.trim().replace(/^[\w+.-]+:\/\//, '')}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '';
}

export const siteSchema = z
  .string()
  .transform(hostnameIn)
  .pipe(z.string().regex(/^[\w.:[\]-]{1,253}$/, 'a site is a hostname, a URL or an app, like bbc.com or signal'));

export const asnSchema = z.preprocess(
  (value) => (typeof value === 'string' && /^\s*(AS)?\d+\s*$/i.test(value) ? Number(value.replace(/AS/i, '')) : value),
  z.uint32('a network is a number, like 8048 or AS8048'),
);

/** What a run is about. Every step of the `window` workflow gets it whole, and reads the fields that concern it. */
export const scopeSchema = z
  .object({
    /** Arrival times. Tier 2 takes the start hours that those arrivals touched. */
    from: timeSchema.optional(),
    to: timeSchema.optional(),
    /** Start times. Tier 2 takes no hour outside them. */
    score_from: timeSchema.optional(),
    score_to: timeSchema.optional(),
    /** Empty means all. */
    countries: z.array(countrySchema).max(250).default([]),
    tests: z.array(testNameSchema).max(100).default([]),
    sites: z.array(siteSchema).max(1000).default([]),
    asns: z.array(asnSchema).max(1000).default([]),
    /**
     * Reads finished objects again, unless they were read after this time. A time, unlike a flag, lets a retried or
     * resumed run continue where it stopped.
     */
    reingest_before: timeSchema.optional(),
  })
  .refine(({ from, to }) => from === undefined || to === undefined || from < to, '"from" must be before "to"');

export type Scope = z.output<typeof scopeSchema>;

export function rangeOf({ from, to }: Partial<TimeRange>): TimeRange {
  return { from: from ?? ALL_TIME.from, to: to ?? ALL_TIME.to };
}

/** The hours that tier 2 takes of a scope. */
export function hoursOf(scope: Scope): { arrivals: TimeRange; starts: TimeRange } {
  const { from, to } = rangeOf({ from: scope.score_from, to: scope.score_to });
  return { arrivals: rangeOf(scope), starts: { from: startOfHour(from), to } };
}
