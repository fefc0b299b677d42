import { sql } from '../platform/assets.js';
import { DAY, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { Conditions } from './conditions.js';
import { type Bounds, rangeFrom } from './parameters.js';
import type { Call } from './route.js';

type Reader = Pick<Call, 'db' | 'now'>;

/**
 * The last `days` days up to the newest data. Counting back from today would show nothing for a historical database.
 */
export async function latestDays(
  { db, now }: Reader,
  days: number,
  where = new Conditions(),
): Promise<TimeRange | undefined> {
  const [newest] = await db.query<{ day: Seconds }>(sql('api/newest_day', { where: String(where) }), {
    ...where.params,
    before: startOfDay(now()) + DAY,
  });
  return newest && { from: Math.max(0, newest.day - (days - 1) * DAY), to: newest.day + DAY };
}

/**
 * The requested range. The default is the last `days` days up to these countries' newest data, less any empty days at
 * its start.
 */
export async function periodOf(
  reader: Reader,
  { probe_cc, ...bounds }: Bounds & { readonly probe_cc: string | readonly string[] },
  days = 30,
): Promise<TimeRange> {
  const isAsked = bounds.since !== undefined || bounds.until !== undefined;
  const where = new Conditions().equal({ probe_cc });
  const latest = isAsked ? undefined : await latestDays(reader, days, where);
  if (!latest) return rangeFrom(bounds, { now: reader.now(), days });
  const statement = sql('api/oldest_day', { where: String(where.during(latest)) });
  const [first] = await reader.db.query<{ day: Seconds }>(statement, where.params);
  return { from: first?.day ?? latest.from, to: latest.to };
}
