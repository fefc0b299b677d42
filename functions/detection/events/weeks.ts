import { DETECTOR } from '../../ledger/calendar.js';
import { spanOf } from '../../ledger/steps.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy, joined, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { digestOf } from '../../platform/digest.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { ALL_TIME, DAY, fromIso, type Seconds } from '../../platform/time.js';
import { together } from '../../platform/together.js';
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

const WEEK = 7 * DAY;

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
  return { ...facts, shape: digestOf([facts, DETECTOR]) };
}

function columnsOf(rows: readonly Wanted[]): Record<string, unknown[]> {
  const names = Object.keys(rows[0] ?? {}) as (keyof Wanted)[];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
}

/** A week of one country's votes. */
interface Stamp {
  readonly week: Seconds;
  readonly probe_cc: string;
  readonly stamp: string;
}

/** A block, and a week that can hold a vote of it. */
interface Due extends Omit<Stamp, 'probe_cc'> {
  readonly block: Wanted;
}

function countTogether(db: Database, stale: readonly Due[]): Promise<void> {
  const weeks = stale.map(({ week }) => week);
  const { from, to } = spanOf(weeks);
  return db.command(votesSql('count_weeks'), {
    ...columnsOf([...new Set(stale.map(({ block }) => block))]),
    due_ids: stale.map(({ block }) => block.block_id),
    shapes: stale.map(({ block }) => block.shape),
    stamps: stale.map(({ stamp }) => stamp),
    ...{ weeks, from, to: to - 1 + WEEK, before: BEFORE },
  });
}

/** Counts the votes of some blocks. Only the weeks that have changed are read, so an old block costs no more than a new one. */
export async function countWeeks(
  db: Database,
  records: readonly EventDetectorBlocksRow[],
): Promise<Map<string, Counted>> {
  if (records.length === 0) return new Map();
  const blocks = records.map(wantedOf);
  const stamps = await db.query<Stamp>(sql('detection/week_stamps'), {
    countries: setOf(blocks.map(({ probe_cc }) => probe_cc)),
  });
  const blocksOf = groupBy(blocks, ({ probe_cc }) => probe_cc);
  const due = stamps.flatMap(({ week, probe_cc, stamp }) =>
    (blocksOf.get(probe_cc) ?? [])
      .filter(({ onset, horizon }) => week + WEEK + BEFORE > onset && week < horizon)
      .map((block): Due => ({ week, stamp, block })),
  );
  const params = { ...columnsOf(blocks), stamps: setOf(due.map(({ stamp }) => stamp)) };
  const rows = await db.query<{ block_id: string; weeks: Seconds[] }>(
    `SELECT block_id, groupArray(toUInt32(week)) AS weeks FROM ${CURRENT} GROUP BY block_id`,
    params,
  );
  const counted = new Map(rows.map((row) => [row.block_id, new Set(row.weeks)]));
  const stale = due.filter(({ block, week }) => !counted.get(block.block_id)?.has(week));
  const bySize = groupBy(groupBy(stale, ({ week }) => week).values(), ({ length }) => length > FEW_BLOCKS);
  const batches = [...(bySize.get(true) ?? []), ...chunksOf(bySize.get(false) ?? [], WEEKS_TOGETHER).map(joined)];
  for (const some of chunksOf(batches, STATEMENTS_AT_ONCE)) await together(some.map((own) => countTogether(db, own)));
  const reader = seeing(db, sees('uniqExact(block_id, week) = {due:UInt64}', CURRENT), { due: due.length });
  const sums = await reader.query<Counted & { block_id: string }>(
    sql('detection/sum_weeks', { counted: CURRENT }),
    params,
  );
  return new Map(sums.map(({ block_id, ...counts }) => [block_id, counts]));
}
