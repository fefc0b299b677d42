import { serviceOf } from '../../../rules/services.js';
import { siteOf } from '../../../rules/targets.js';
import { sql } from '../../platform/assets.js';
import { columnsOf, compare, groupBy, setOf, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { ALL_TIME, DAY, fromIso, type Seconds, toIso } from '../../platform/time.js';
import { BEFORE } from '../../queries/blocks.js';
import { readCategories } from '../../queries/categories.js';

type CountedBlock = Omit<FoldedBlocksRow, 'row_version' | 'is_deleted'>;
type Counts = 'n_measurements' | 'n_blocked' | 'n_failed' | 'n_observers' | 'n_before' | 'n_failed_before';

interface Counted extends Pick<FoldedBlocksRow, Counts | 'witness_before' | 'witness_after'> {
  readonly last_blocked_at: Seconds;
  readonly last_measured_at: Seconds;
  readonly mechanisms: readonly [mechanism: string, layer: string, failures: number, witness: string][];
}

/** A layer is named if it has this share of a block's own failures. */
const LAYER_SHARE = 1 / 4;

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

async function countVotes(db: Database, records: readonly EventDetectorBlocksRow[]): Promise<Map<string, Counted>> {
  if (records.length === 0) return new Map();
  const wanted = records.map(
    ({ block_id, probe_cc, probe_asn, target, failure, resolvers, has_onset, starts, ends, ...record }) => ({
      ...{ block_id, probe_cc, probe_asn, target, failure, resolvers, has_onset },
      page: record.input,
      is_in_dns: record.layers.includes('dns'),
      onset: starts[0] ?? 0,
      end: ends[starts.length - 1] ?? ALL_TIME.to,
      horizon: record.end_detected_at === null ? ALL_TIME.to : fromIso(record.end_detected_at),
    }),
  );
  const rows = await db.query<Counted & { block_id: string }>(sql('detection/count_blocks'), {
    ...columnsOf(wanted),
    countries: setOf(wanted.map(({ probe_cc }) => probe_cc)),
    from: Math.max(0, Math.min(...wanted.map(({ onset }) => onset)) - BEFORE),
    to: Math.max(...wanted.map(({ horizon }) => horizon)),
    before: BEFORE,
  });
  return new Map(rows.map(({ block_id, ...counts }) => [block_id, counts]));
}

function countedBlock(record: EventDetectorBlocksRow, counted: Counted, categories: string[]): CountedBlock {
  const { event_started_at, failure, symptom, resolvers, evidence, n_expected, n_seen, ...stored } = record;
  const { starts, ends, address: cause, is_shutdown, is_withdrawn, ...kept } = stored;
  const { mechanisms, last_blocked_at, last_measured_at, ...counts } = counted;
  const [onset = 0] = starts;
  const countOf = (rows: Counted['mechanisms']): number => sumOf(rows, ([, , failures]) => failures);
  const [[mechanism = '', ownLayer, , witness_during = ''] = []] = mechanisms.toSorted(
    (a, b) => b[2] - a[2] || compare(a[0], b[0]) || compare(a[1], b[1]),
  );
  const layers = [...groupBy(mechanisms, ([, layer]) => layer)]
    .filter(([layer, rows]) => layer === ownLayer || countOf(rows) >= LAYER_SHARE * countOf(mechanisms))
    .map(([layer]) => layer);
  return {
    ...kept,
    ...counts,
    categories,
    mechanism,
    witness_during,
    cause,
    site: siteOf(record.target),
    service: serviceOf(record.target),
    started_at: toIso(onset),
    ended_at: ends.length < starts.length ? null : toIso(ends.at(-1) ?? onset),
    interval_starts: starts.map(toIso),
    interval_ends: ends.map(toIso),
    last_blocked_at: toIso(Math.max(onset, last_blocked_at)),
    last_measured_at: toIso(Math.max(onset, last_measured_at)),
    layers: setOf(layers).filter(Boolean),
  };
}

/** Writes some blocks as they last stood in tier 4, with their counts from tier 3, or a tombstone if they are gone. */
export async function writeBlocks(
  db: Database,
  names: readonly { code: string; block_id: string }[],
  row_version: number,
): Promise<void> {
  const statement = sql('detection/latest_blocks', { which: 'block_id IN {ids:Array(String)}' });
  const records = await db.query<EventDetectorBlocksRow>(statement, {
    countries: setOf(names.map(({ code }) => code)),
    ids: names.map(({ block_id }) => block_id),
  });
  const [measured, targets] = [records.filter(({ target }) => target !== ''), records.map(({ target }) => target)];
  const [counted, categoriesOf] = await Promise.all([countVotes(db, measured), readCategories(db, targets)]);
  const blocks = records.map((record) =>
    record.failure === 'silent'
      ? countedBlock(record, countsOfShutdown(record), [])
      : countedBlock(record, counted.get(record.block_id) ?? UNCOUNTED, categoriesOf(record.probe_cc, record.target)),
  );
  const upheld = new Set(records.map(({ block_id }) => block_id));
  const gone = names.filter(({ block_id }) => !upheld.has(block_id));
  await db.insert('folded_blocks', [
    ...blocks.map((block) => ({ ...block, row_version })),
    ...gone.map(({ code, block_id }) => ({ probe_cc: code, block_id, row_version, is_deleted: 1 })),
  ]);
}
