import { sql } from '../platform/assets.js';
import { type Database, queryColumn } from '../platform/database/database.js';
import { DAY, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { Conditions } from './conditions.js';
import { type Bounds, rangeFrom } from './parameters.js';
import type { Call } from './route.js';

type Reader = Pick<Call, 'db' | 'now'>;

export async function outerDay(db: Database, where: Conditions, order: 'ASC' | 'DESC'): Promise<Seconds | undefined> {
  return (await queryColumn<Seconds>(db, sql('api/outer_day', { where: String(where), order }), where.params))[0];
}

/** The last `days` days up to the newest data. Counting back from today would show nothing for a historical database. */
export async function latestDays(
  { db, now }: Reader,
  days: number,
  where = new Conditions(),
): Promise<TimeRange | undefined> {
  const newest = await outerDay(db, where.copy().during({ from: 0, to: startOfDay(now()) + DAY }), 'DESC');
  return newest === undefined ? undefined : { from: Math.max(0, newest - (days - 1) * DAY), to: newest + DAY };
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
  return { from: (await outerDay(reader.db, where.during(latest), 'ASC')) ?? latest.from, to: latest.to };
}
