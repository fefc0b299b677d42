import { z } from 'zod';
import { scopeSchema } from '../platform/scope.js';
import { type Seconds, timeSchema, toIso } from '../platform/time.js';

const tier = z.coerce.number().int().min(1).max(5);

/** The fields that `window` and `backfill` share. Unknown ones are refused, since a misspelt filter means everything. */
export const requestFields = {
  ...scopeSchema.shape,
  tiers: z.array(tier).default([1, 2, 3, 4, 5]),
  reingest: z.boolean().default(false),
  /** The console puts this in every new input. */
  Comment: z.string().optional(),
};

export type Request = z.output<z.ZodObject<typeof requestFields>>;

export const windowRequestSchema = z.preprocess(
  // Amazon States Language cannot merge objects here, so a backfill sends its request and the day as separate fields.
  (input) => (typeof input === 'object' && input && 'within' in input ? flatten(input) : input),
  z.strictObject({
    ...requestFields,
    /** Limits the range to this day. */
    day: timeSchema.optional(),
    /** When the schedule fired. The window is then the hour before. */
    time: timeSchema.optional(),
    /** The days to detect, by when measurements started. Default: all, or the last week for a bounded run. */
    detect_from: timeSchema.optional(),
    detect_to: timeSchema.optional(),
    /** `false` leaves announcing and sending to the next run. */
    alerts: z.boolean().default(true),
    /** How much stale work to take on: a few rounds, as many as an execution's history holds, or all. */
    effort: z.enum(['bounded', 'long', 'unlimited']).optional(),
  }),
);

export type WindowRequest = z.output<typeof windowRequestSchema>;

function flatten({ within, ...rest }: { within: unknown }): object {
  return Object.assign({}, within, rest);
}

/** A scope as it travels in workflow state. */
export type ScopeState = z.input<typeof scopeSchema>;

export function scopeState(request: Request, now: Seconds): ScopeState {
  const { from, to, score_from, score_to, countries, tests, sites, asns, reingest } = request;
  const reingest_before = request.reingest_before ?? (reingest ? Math.ceil(now) : undefined);
  const times = Object.entries({ from, to, score_from, score_to, reingest_before });
  return {
    ...Object.fromEntries(times.flatMap(([name, time]) => (time === undefined ? [] : [[name, toIso(time)]]))),
    countries,
    tests,
    ...(sites.length > 0 && { sites }),
    ...(asns.length > 0 && { asns }),
  };
}
