import { sumBy } from 'es-toolkit';
import { CENSORSHIP_KINDS } from '../../rules/event-kinds.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { Seconds, TimeRange } from '../platform/time.js';
import type { Conditions } from './conditions.js';

/** A group of blocks with identical active intervals: the intervals' starts and ends, and the number of blocks. */
type Intervals = readonly [starts: readonly Seconds[], ends: readonly Seconds[], blocks: number];

/**
 * Counts the blocks of a chart's row that were active in a range. A block's dates extend to the measurements on either
 * side of it, so a range without failures counts only blocks that span all of it.
 */
export type BlockCounter = (key: string, range: TimeRange, hasFailures: boolean) => number;

/** `where` filters the view `blocks`. `key` is the column that defines the chart's rows. */
export async function readBlockCounter(
  db: Database,
  { where, key, range }: { readonly where: Conditions; readonly key: string; readonly range: TimeRange },
): Promise<BlockCounter> {
  const rows = await db.query<{ key: string; intervals: Intervals[] }>(
    sql('api/block_intervals', { ends: sql('api/interval_ends'), key, where: String(where) }),
    {
      ...where.params,
      ...range,
      censorship: CENSORSHIP_KINDS,
    },
  );
  const byKey = new Map(rows.map((row) => [row.key, row.intervals]));
  return (row, { from, to }, hasFailures) => {
    const holds = (start: Seconds, end = Infinity): boolean =>
      hasFailures ? start < to && end > from : start <= from && end >= to;
    return sumBy(byKey.get(row) ?? [], ([starts, ends, blocks]) =>
      starts.some((start, index) => holds(start, ends[index])) ? blocks : 0,
    );
  };
}
