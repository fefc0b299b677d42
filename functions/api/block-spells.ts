import { sumBy } from 'es-toolkit';
import { CENSORSHIP_KINDS } from '../../rules/event-kinds.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { Seconds, TimeRange } from '../platform/time.js';
import type { Conditions } from './conditions.js';

/** Blocks that were in place at the same times: the starts and ends of those, and how many blocks. */
type Spells = readonly [starts: readonly Seconds[], ends: readonly Seconds[], blocks: number];

/**
 * How many blocks of a chart's row were in place in a range. A block's dates reach to the measurements on each side of
 * it, so where nothing failed, only one that lasted the whole range counts.
 */
export type BlockCounter = (key: string, range: TimeRange, hasFailures: boolean) => number;

/** `where` is on the view `blocks`, and `key` the column by which the chart has its rows. */
export async function readBlockCounter(
  db: Database,
  { where, key, range }: { readonly where: Conditions; readonly key: string; readonly range: TimeRange },
): Promise<BlockCounter> {
  const rows = await db.query<{ key: string; spells: Spells[] }>(
    sql('api/block_spells', { ends: sql('api/interval_ends'), key, where: String(where) }),
    {
      ...where.params,
      ...range,
      censorship: CENSORSHIP_KINDS,
    },
  );
  const byKey = new Map(rows.map((row) => [row.key, row.spells]));
  return (row, { from, to }, hasFailures) => {
    const holds = (start: Seconds, end = Infinity): boolean =>
      hasFailures ? start < to && end > from : start <= from && end >= to;
    return sumBy(byKey.get(row) ?? [], ([starts, ends, blocks]) =>
      starts.some((start, index) => holds(start, ends[index])) ? blocks : 0,
    );
  };
}
