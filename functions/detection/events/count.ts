import { DETECTION } from '../../../rules/detection.js';
import { siteOf } from '../../../rules/targets.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { DAY, fromIso, type Seconds, toIso } from '../../platform/time.js';
import { readCategories } from '../../queries/categories.js';

/** How far before a block its share before, and its first witness, are taken from. */
export const BEFORE = DETECTION.windowDays * DAY;

export type FoldedBlock = Omit<FoldedBlocksRow, 'row_version' | 'is_deleted'>;

type Counted = Pick<
  FoldedBlock,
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
  /** The commonest first. */
  readonly mechanisms: readonly [minusCount: number, mechanism: string, layer: string, witness: string][];
};

const UNCOUNTED: Counted = {
  ...{ n_measurements: 0, n_blocked: 0, n_failed: 0, n_observers: 0, n_before: 0, n_failed_before: 0 },
  ...{ witness_before: '', witness_after: '', last_blocked_at: 0, last_measured_at: 0, mechanisms: [] },
};

/** A shutdown has no measurements. What counts is the sessions that were due, and how many are missing. */
function countsOfShutdown({ n_expected, n_seen, ends, day }: EventDetectorBlocksRow): Counted {
  const last = ends.at(-1) ?? fromIso(day) + DAY;
  const missing = Math.max(0, n_expected - n_seen);
  return { ...UNCOUNTED, n_measurements: n_expected, n_failed: missing, last_blocked_at: last, last_measured_at: last };
}

function foldedBlock(record: EventDetectorBlocksRow, counted: Counted, categories: string[]): FoldedBlock {
  const { block_id, event_id, kind, probe_cc, probe_asn, target, service, input, has_onset, is_national, day } = record;
  const { starts, ends, detected_at, last_detected_at, end_detected_at } = record;
  const { mechanisms, last_blocked_at, last_measured_at, ...counts } = counted;
  const [onset = 0] = starts;
  const [, mechanism = '', , witness_during = ''] = mechanisms[0] ?? [];
  const countOf = (rows: Counted['mechanisms']): number => -sumOf(rows, ([minusCount]) => minusCount);
  const layers = [...groupBy(mechanisms, ([, , layer]) => layer)]
    .filter(
      ([layer, rows]) =>
        layer === mechanisms[0]?.[2] || countOf(rows) >= DETECTION.dates.layerShare * countOf(mechanisms),
    )
    .map(([layer]) => layer);
  return {
    ...{ block_id, event_id, kind, probe_cc, probe_asn, target, site: siteOf(target), service, input, categories },
    ...{
      has_onset,
      is_national,
      day,
      detected_at,
      last_detected_at,
      end_detected_at,
      mechanism,
      witness_during,
      ...counts,
    },
    started_at: toIso(onset),
    ended_at: ends.length < starts.length ? null : toIso(ends.at(-1) ?? onset),
    interval_starts: starts.map(toIso),
    interval_ends: ends.map(toIso),
    last_blocked_at: toIso(Math.max(onset, last_blocked_at)),
    last_measured_at: toIso(Math.max(onset, last_measured_at)),
    layers: setOf(layers).filter(Boolean),
  };
}

/** Those of these blocks that tier 4 upholds, with their counts from tier 3. */
export async function countBlocks(db: Database, ids: readonly string[]): Promise<FoldedBlock[]> {
  const latest = sql('detection/latest_blocks');
  const records = await db.query<EventDetectorBlocksRow>(latest, { ids });
  if (records.length === 0) return [];
  const from = Math.max(0, records.reduce((least, { starts }) => Math.min(least, ...starts), Infinity) - BEFORE);
  const [counts, categoriesOf] = await Promise.all([
    db.query<Counted & { block_id: string }>(votesSql('count_blocks', { latest }), { ids, from, before: BEFORE }),
    readCategories(
      db,
      records.map(({ target }) => target),
    ),
  ]);
  const counted = new Map(counts.map(({ block_id, ...rest }) => [block_id, rest]));
  return records.map((record) =>
    record.failure === 'silent'
      ? foldedBlock(record, countsOfShutdown(record), [])
      : foldedBlock(record, counted.get(record.block_id) ?? UNCOUNTED, categoriesOf(record.probe_cc, record.target)),
  );
}
