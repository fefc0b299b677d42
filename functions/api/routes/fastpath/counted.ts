import { countedDays, measurementsSql } from '../../../ledger/day-counts.js';
import { sql } from '../../../platform/assets.js';
import type { Database } from '../../../platform/database/database.js';
import { DAY, type Seconds, type TimeRange } from '../../../platform/time.js';
import type { Selection } from './source.js';

/** The filters and axes that `day_counts` has no column for. */
const FINER_THAN_COUNTS = ['input', 'domain', 'category_code', 'ooni_run_link_id'];

/** What is left of a range without some of its days, which are in order. */
function gapsIn({ from, to }: TimeRange, days: readonly Seconds[]): TimeRange[] {
  return [from, ...days.map((day) => day + DAY)]
    .map((start, at) => ({ from: start, to: days[at] ?? to }))
    .filter((gap) => gap.from < gap.to);
}

/**
 * The fragments of `counts.sql`: its rows, and how many measurements each stands for. Days that were counted ahead are
 * used unless the request has a filter or axis, among `named`, that they do not tell apart.
 */
export async function rowsToCount(
  db: Database,
  selection: Selection,
  {
    within,
    named,
    byHour,
  }: { readonly within: TimeRange; readonly named: readonly string[]; readonly byHour: boolean },
): Promise<Record<'measurements' | 'where' | 'size', string>> {
  const isCoarse = !byHour && !named.some((name) => FINER_THAN_COUNTS.includes(name));
  const days = isCoarse ? await countedDays(db, within) : [];
  const { stored } = selection;
  // The days that were counted ahead have left out what is set aside already.
  const ofGroups = String(stored);
  stored.counted(within);
  if (days.length === 0) return { ...selection.fragments, size: '1' };
  const time = (seconds: Seconds): string => stored.bind(seconds, 'DateTime');
  const gaps = gapsIn(within, days).map(
    ({ from, to }) => `(measurement_start_time >= ${time(from)} AND measurement_start_time < ${time(to)})`,
  );
  const measurements = sql('api/fastpath/counted', {
    days: stored.bind(days, 'Array(UInt32)'),
    where: ofGroups,
    measurements: measurementsSql(`${stored} AND (${gaps.join(' OR ') || 'false'})`),
  });
  return { ...selection.fragments, measurements, size: 'n' };
}
