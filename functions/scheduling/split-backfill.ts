import { z } from 'zod';
import type { Services } from '../platform/services.js';
import { DAY, stepsOf, timeSchema, toIso } from '../platform/time.js';
import type { PartsState } from './parts.js';
import { requestFields, scopeState } from './request.js';

/** The names of this many days take 150 kB of a state's 256 KiB. The archive begins in 2012. */
const MAX_DAYS = 11_000;

export const backfillRequestSchema = z
  .strictObject({ ...requestFields, from: timeSchema, to: timeSchema })
  .refine(({ from, to }) => from < to, '"from" must be before "to"')
  .refine(({ from, to }) => to - from <= MAX_DAYS * DAY, `The range is longer than ${MAX_DAYS} days`);

export interface BackfillState extends PartsState<string> {
  readonly each: object;
  readonly days_at_once: number;
}

export function splitBackfill(
  request: z.output<typeof backfillRequestSchema>,
  { config, now }: Services,
): BackfillState {
  const scope = scopeState(request, now());
  const daily = request.tiers.filter((tier) => tier <= 2);
  // Concurrent days touch each other's start hours, so scoring gets a final pass. Votes are built only then, with detection.
  const closing = request.tiers.filter((tier) => tier >= 2);
  return {
    scope,
    each: { ...scope, tiers: daily },
    parts: daily.length > 0 ? stepsOf(request, DAY).map((day) => toIso(day).slice(0, 10)) : [],
    days_at_once: config.aws.backfill_days_at_once,
    finish: { ...scope, tiers: closing },
  };
}
