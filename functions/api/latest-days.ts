import { sql } from '../platform/assets.js';
import { DAY, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { Conditions } from './conditions.js';
import type { Call } from './route.js';

/** The days that end with the newest data, so that a database of history shows as much as a live one. */
export async function latestDays(
  { db, now }: Call,
  days: number,
  where = new Conditions(),
): Promise<TimeRange | undefined> {
  const [newest] = await db.query<{ day: Seconds }>(sql('api/newest_day', { where: String(where) }), {
    ...where.params,
    before: startOfDay(now()) + DAY,
  });
  return newest && { from: Math.max(0, newest.day - (days - 1) * DAY), to: newest.day + DAY };
}
