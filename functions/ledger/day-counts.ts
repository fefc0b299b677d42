// A month of OONI's volume takes seconds to count under FINAL, so each busy day is counted once, when it is written.
import { arrayOf } from '../../rules/sql-text.js';
import { BY_GRAVITY } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { DAY, type Seconds, type TimeRange } from '../platform/time.js';
import { isCountedSql } from './set-aside.js';
import { spanOf } from './steps.js';

/** A day with fewer rows of tier 2 is counted in a few milliseconds whenever it is asked for. */
export const BUSY_DAY_ROWS = 20_000;

/** A row for each measurement of any test, with its gravest verdict. `where` is a condition on the stored rows. */
export function measurementsSql(where: string): string {
  return sql('api/fastpath/measurements', { where, by_gravity: arrayOf(BY_GRAVITY) });
}

/** The whole days of a range whose row in `day_counts` still holds, oldest first. */
export async function countedDays(db: Database, { from, to }: TimeRange): Promise<Seconds[]> {
  const days = await db.query<{ day: Seconds }>(
    sql('ledger/counted_days', { set_aside_days: sql('ledger/set_aside_days') }),
    { from, to },
  );
  return days.map(({ day }) => day).filter((day) => day + DAY <= to);
}

/** Counts those of these days that are busy and have changed. `row_version` is from after their rows were written. */
export async function countDays(db: Database, days: ReadonlySet<Seconds>, row_version: number): Promise<void> {
  if (days.size === 0) return;
  const { from, to } = spanOf(days);
  const range = { from, to: to - 1 + DAY };
  const busy = await db.query<{ day: Seconds }>(sql('ledger/busy_days'), { ...range, rows: BUSY_DAY_ROWS });
  const counted = new Set(busy.length > 0 ? await countedDays(db, range) : []);
  const measurements = measurementsSql(
    `measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} AND ${isCountedSql()}`,
  );
  for (const { day } of busy.filter(({ day }) => days.has(day) && !counted.has(day))) {
    const ofDay = { from: day, to: day + DAY };
    // Read first, so that a change during the count leaves the day stale.
    const [setAside] = await db.query<{ text: string }>(
      `SELECT toString(digest) AS text FROM (${sql('ledger/set_aside_days')})`,
      ofDay,
    );
    const rows = await db.query<object>(sql('ledger/count_day', { measurements }), ofDay);
    await db.insert(
      'day_counts',
      rows.map((row) => ({ ...row, day, set_aside: setAside?.text ?? 0, row_version })),
    );
  }
}
