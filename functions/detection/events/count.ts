import { DETECTION } from '../../../rules/detection.js';
import { siteOf } from '../../../rules/targets.js';
import { compare, groupBy, setOf, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { DAY, fromIso, toIso } from '../../platform/time.js';
import { readCategories } from '../../queries/categories.js';
import { type Counted, countWeeks } from './weeks.js';

export type FoldedBlock = Omit<FoldedBlocksRow, 'row_version' | 'is_deleted'>;

/** A block's latest row of tier 4, with its digest. */
export type LatestBlock = EventDetectorBlocksRow & Pick<FoldedBlocksRow, 'folded_from'>;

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

function foldedBlock(record: LatestBlock, counted: Counted, categories: string[]): FoldedBlock {
  const { block_id, event_id, kind, probe_cc, probe_asn, target, service, input, has_onset, is_national, day } = record;
  const { starts, ends, detected_at, last_detected_at, end_detected_at } = record;
  const { mechanisms, last_blocked_at, last_measured_at, ...counts } = counted;
  const [onset = 0] = starts;
  const countOf = (rows: Counted['mechanisms']): number => sumOf(rows, ([, , failures]) => failures);
  const methods = [...groupBy(mechanisms, ([name, layer]) => `${name} ${layer}`)].sort(
    ([a, ofA], [b, ofB]) => countOf(ofB) - countOf(ofA) || compare(a, b),
  );
  const [mechanism = '', ownLayer, , witness_during = ''] = methods[0]?.[1][0] ?? [];
  const layers = [...groupBy(mechanisms, ([, layer]) => layer)]
    .filter(([layer, rows]) => layer === ownLayer || countOf(rows) >= DETECTION.dates.layerShare * countOf(mechanisms))
    .map(([layer]) => layer);
  return {
    block_id,
    event_id,
    kind,
    probe_cc,
    probe_asn,
    target,
    site: siteOf(target),
    service,
    input,
    categories,
    has_onset,
    is_national,
    day,
    folded_from: record.folded_from,
    detected_at,
    last_detected_at,
    end_detected_at,
    mechanism,
    witness_during,
    started_at: toIso(onset),
    ended_at: ends.length < starts.length ? null : toIso(ends.at(-1) ?? onset),
    interval_starts: starts.map(toIso),
    interval_ends: ends.map(toIso),
    last_blocked_at: toIso(Math.max(onset, last_blocked_at)),
    last_measured_at: toIso(Math.max(onset, last_measured_at)),
    layers: setOf(layers).filter(Boolean),
    ...counts,
  };
}

/** Blocks of tier 4, with their counts from tier 3. */
export async function countBlocks(db: Database, records: readonly LatestBlock[]): Promise<FoldedBlock[]> {
  if (records.length === 0) return [];
  const [counted, categoriesOf] = await Promise.all([
    countWeeks(
      db,
      records.filter(({ failure }) => failure !== 'silent'),
    ),
    readCategories(
      db,
      records.map(({ target }) => target),
    ),
  ]);
  return records.map((record) =>
    record.failure === 'silent'
      ? foldedBlock(record, countsOfShutdown(record), [])
      : foldedBlock(record, counted.get(record.block_id) ?? UNCOUNTED, categoriesOf(record.probe_cc, record.target)),
  );
}
