import { sumBy } from 'es-toolkit';
import { INTERFERENCE } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import { groupBy } from '../platform/collections.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { DAY, monthOf, type Seconds, type TimeRange } from '../platform/time.js';
import { countedPeriods, digestsSql, measurementsSql, readCounts, targetCountedDays, type Unit } from './counted.js';
import { isCountedSql } from './set-aside.js';
import { spanOf } from './steps.js';

/** A day with fewer rows of tier 2 is not precomputed, since counting it on demand takes a few milliseconds. */
export const BUSY_ROWS = 20_000;
/** The same for a month. It is lower, since a total of all time reads every quiet month. */
const BUSY_MONTH_ROWS = 10_000;

/** Read before the count, so that a change during it leaves the period stale. */
async function readSetAside(db: Database, unit: Unit, period: TimeRange): Promise<string> {
  const [found] = await db.query<{ text: string }>(`SELECT toString(digest) AS text FROM (${digestsSql(unit)})`, {
    ...period,
  });
  return found?.text ?? '0';
}

async function countDay(db: Database, day: TimeRange, row_version: number): Promise<void> {
  const [during, is_counted] = [
    'measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}',
    isCountedSql(),
  ];
  const measurements = measurementsSql(`${during} AND ${is_counted}`);
  const other_measurements = measurementsSql(`${during} AND ${is_counted} AND test_name != 'web_connectivity'`);
  const set_aside = await readSetAside(db, 'day', day);
  const params = { ...day, interference: INTERFERENCE, row_version };
  await db.command(sql('ledger/count_targets', { during, is_counted, other_measurements }), params);
  // Write this last, since it is what makes the targets' rows valid.
  await db.command(sql('ledger/count_day', { measurements }), { ...day, set_aside, row_version });
}

/** Takes a fresh version, to supersede a count of the month that another run made before these days were counted. */
async function countMonth(db: Database, month: TimeRange): Promise<void> {
  const row_version = await takeVersion(db);
  const set_aside = await readSetAside(db, 'month', month);
  const { params, groups, networks, domains } = await readCounts(db, month, { units: ['day'] });
  await db.command(sql('ledger/count_networks', { groups: groups('1') }), { ...params, row_version });
  // Write this last, since it is what makes the networks' rows valid.
  await db.command(sql('ledger/count_month', { networks, domains }), { ...params, set_aside, row_version });
}

/**
 * Precomputes the counts of those days, and their months, that are busy and have changed. `row_version` must be taken
 * after their rows were written. The current month changes every hour, so readers use its days instead.
 */
export async function countAhead(db: Database, days: ReadonlySet<Seconds>, row_version: number): Promise<void> {
  if (days.size === 0) return;
  const span = spanOf(days);
  const range = { from: monthOf(span.from).from, to: monthOf(span.to - 1).to };
  const sizes = await db.query<{ day: Seconds; n: number }>(sql('ledger/rows_by_day'), range);
  const touched = new Set([...days].map((day) => monthOf(day).from));
  const busy = [...groupBy(sizes, ({ day }) => monthOf(day).from)].filter(
    ([start, own]) => touched.has(start) && sumBy(own, ({ n }) => n) >= BUSY_MONTH_ROWS,
  );
  if (busy.length === 0) return;
  const startsOf = (periods: readonly TimeRange[]): Set<Seconds> => new Set(periods.map(({ from }) => from));
  const countedDays = startsOf(await targetCountedDays(db, range));
  const countedMonths = startsOf(await countedPeriods(db, 'month', range));
  for (const [start, own] of busy) {
    const stale = own.filter(({ day, n }) => n >= BUSY_ROWS && days.has(day) && !countedDays.has(day));
    for (const { day } of stale) await countDay(db, { from: day, to: day + DAY }, row_version);
    const month = monthOf(start);
    const isOver = month.to * 1e6 <= row_version;
    if (isOver && (stale.length > 0 || !countedMonths.has(start))) await countMonth(db, month);
  }
}
