import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { digestOf } from '../../platform/digest.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { ALL_TIME, DAY, fromIso, type Seconds } from '../../platform/time.js';
import { BEFORE } from '../../queries/blocks.js';

export type Counted = Pick<
  FoldedBlocksRow,
  | 'n_measurements'
  | 'n_blocked'
  | 'n_failed'
  | 'n_observers'
  | 'n_before'
  | 'n_failed_before'
  | 'witness_before'
  | 'witness_after'
> & {
  readonly last_blocked_at: Seconds;
  readonly last_measured_at: Seconds;
  /** Those of each week, the earliest first. */
  readonly mechanisms: readonly [mechanism: string, layer: string, failures: number, witness: string][];
};

/** Planning a statement keeps only one core busy. */
const STATEMENTS_AT_ONCE = { count: 3 };
/** Counting so few blocks costs less than planning it, so such weeks share a statement. */
const FEW_BLOCKS = 200;
const WEEKS_TOGETHER = { count: 10 };

const CURRENT =
  'block_weeks WHERE block_id IN {block_id:Array(String)} AND shape IN {shape:Array(String)} AND stamp IN {stamps:Array(String)}';

/** All that decides how a block's votes are counted, and its digest. */
type Wanted = Pick<
  EventDetectorBlocksRow,
  'block_id' | 'probe_cc' | 'probe_asn' | 'service' | 'target' | 'failure' | 'resolvers' | 'has_onset'
> & { page: string; is_in_dns: boolean; onset: Seconds; end: Seconds; horizon: Seconds; shape: string };

function wantedOf(record: EventDetectorBlocksRow): Wanted {
  const { block_id, probe_cc, probe_asn, service, target, failure, resolvers, has_onset, starts, ends } = record;
  const facts = {
    ...{ block_id, probe_cc, probe_asn, service, target, failure, resolvers, has_onset },
    page: record.input,
    is_in_dns: resolvers.length > 0 || record.layers.includes('dns'),
    onset: starts[0] ?? 0,
    end: ends[starts.length - 1] ?? ALL_TIME.to,
    horizon: record.end_detected_at === null ? ALL_TIME.to : fromIso(record.end_detected_at),
  };
  return { ...facts, shape: digestOf([facts, BEFORE]) };
}

function columnsOf(rows: readonly Wanted[]): Record<string, unknown[]> {
  const names = Object.keys(rows[0] ?? {}) as (keyof Wanted)[];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
}

/** Counts the votes of some blocks. Only the weeks that have changed are read, so an old block costs no more than a new one. */
export async function countWeeks(
  db: Database,
  records: readonly EventDetectorBlocksRow[],
): Promise<Map<string, Counted>> {
  if (records.length === 0) return new Map();
  const blocks = records.map(wantedOf);
  const weeks = await db.query<{ week: Seconds; stamp: string }>(sql('detection/week_stamps'));
  const params = { ...columnsOf(blocks), stamps: weeks.map(({ stamp }) => stamp) };
  const rows = await db.query<{ block_id: string; weeks: Seconds[] }>(
    `SELECT block_id, groupArray(toUInt32(week)) AS weeks FROM ${CURRENT} GROUP BY block_id`,
    params,
  );
  const counted = new Map(rows.map((row) => [row.block_id, new Set(row.weeks)]));
  const all = weeks.map(({ week, stamp }) => {
    const own = blocks.filter(({ onset, horizon }) => week + 7 * DAY + BEFORE > onset && week < horizon);
    return { week, stamp, due: own.length, stale: own.filter(({ block_id }) => !counted.get(block_id)?.has(week)) };
  });
  const bySize = groupBy(all, ({ stale }) =>
    stale.length === 0 ? 'none' : stale.length > FEW_BLOCKS ? 'many' : 'few',
  );
  const batches = [
    ...chunksOf(bySize.get('many') ?? [], { count: 1 }),
    ...chunksOf(bySize.get('few') ?? [], WEEKS_TOGETHER),
  ];
  for (const some of chunksOf(batches, STATEMENTS_AT_ONCE)) {
    const counting = some.map((batch) =>
      db.command(votesSql('count_weeks'), {
        ...columnsOf([...new Set(batch.flatMap(({ stale }) => stale))]),
        weeks: batch.map(({ week }) => week),
        stamps: batch.map(({ stamp }) => stamp),
        before: BEFORE,
      }),
    );
    await Promise.all(counting);
  }
  const due = sumOf(all, (week) => week.due);
  const reader = seeing(db, sees('uniqExact(block_id, week) = {due:UInt64}', CURRENT), { due });
  const sums = await reader.query<Counted & { block_id: string }>(
    sql('detection/sum_weeks', { counted: CURRENT }),
    params,
  );
  return new Map(sums.map(({ block_id, ...counts }) => [block_id, counts]));
}
