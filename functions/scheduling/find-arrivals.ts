import { z } from 'zod';
import { UPLOAD_SECONDS } from '../platform/archive-key.js';
import { sql } from '../platform/assets.js';
import { queryColumn } from '../platform/database/database.js';
import type { Services } from '../platform/services.js';
import {
  DAY,
  HOUR,
  type Seconds,
  startOfDay,
  startOfHour,
  stepsOf,
  type TimeRange,
  timeSchema,
  toIso,
} from '../platform/time.js';
import type { PartsState } from './parts.js';
import { repairLosses } from './repair.js';

/** Each range costs the execution about 15 of its 25,000 events. */
export const MAX_HOURS = 1000;
/** A sweep catches up this many missed hours, newest first, and leaves the rest to the next. */
const MISSED_HOURS_PER_SWEEP = 48;

export const arrivalRequestSchema = z.strictObject({
  mode: z.enum(['notified', 'sweep', 'repair']).default('sweep'),
  hours: z.array(timeSchema).max(MAX_HOURS).default([]),
  time: timeSchema.optional(),
  Comment: z.string().optional(),
});

/** Runs of adjacent hours, cut at midnight, newest first. */
function toRanges(hours: Iterable<Seconds>): TimeRange[] {
  const ranges: TimeRange[] = [];
  for (const hour of [...new Set([...hours].map(startOfHour))].sort((a, b) => b - a)) {
    const last = ranges.at(-1);
    if (last?.from === hour + HOUR && startOfDay(last.from) === startOfDay(hour))
      ranges.splice(-1, 1, { from: hour, to: last.to });
    else ranges.push({ from: hour, to: hour + HOUR });
  }
  return ranges;
}

async function sweptHours(mode: 'sweep' | 'repair', time: Seconds, { db, config }: Services): Promise<Seconds[]> {
  // The repair starts at the same time as the hourly run, so it skips that run's hour.
  const to = startOfHour(time - (mode === 'sweep' ? UPLOAD_SECONDS : HOUR));
  const span = mode === 'sweep' ? config.archive.sweep_hours * HOUR : config.archive.repair_days * DAY;
  const from = to - span;
  const missed = await queryColumn<Seconds>(db, sql('scheduling/missed_hours'), {
    to: from,
    limit: MISSED_HOURS_PER_SWEEP,
  });
  return [...stepsOf({ from, to }, HOUR), ...missed];
}

/** The ranges to list again. `window` then reads only the objects in them that are new or changed. */
export async function findArrivals(
  { mode, hours, time }: z.output<typeof arrivalRequestSchema>,
  services: Services,
): Promise<PartsState<object>> {
  // Today is a day of arrival too.
  if (mode === 'repair') await repairLosses(services, { newestDays: services.config.archive.repair_days + 1 });
  const wanted =
    hours.length > 0 || mode === 'notified' ? hours : await sweptHours(mode, time ?? services.now(), services);
  const ranges = toRanges(wanted);
  const [newest, oldest] = [ranges[0], ranges.at(-1)];
  const scope = newest && oldest ? { from: toIso(oldest.from), to: toIso(newest.to) } : {};
  return {
    scope,
    parts: ranges.map(({ from, to }) => ({ from: toIso(from), to: toIso(to), tiers: [1, 2] })),
    // The daily repair takes whatever is stale, of any age.
    finish:
      mode === 'repair' ? { tiers: [2, 3, 4, 5], effort: 'long' } : { ...scope, tiers: [3, 4, 5], effort: 'bounded' },
  };
}
