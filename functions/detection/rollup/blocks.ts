import { serviceOf } from '../../../rules/services.js';
import { siteOf } from '../../../rules/targets.js';
import { sql } from '../../platform/assets.js';
import { setOf } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow, FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { DAY, fromIso, type Seconds, toIso } from '../../platform/time.js';
import { EMPTY_TALLY, type Tally, tallyBlocks } from '../../queries/block-tally.js';
import { readCategories } from '../../queries/categories.js';

type Outline = Omit<FoldedBlocksRow, keyof Tally | 'categories' | 'row_version' | 'is_deleted'>;

function outlineOf(record: EventDetectorBlocksRow): Outline {
  const { block_id, event_id, kind, probe_cc, probe_asn, target, input, has_onset, is_national, is_new, day } = record;
  const { starts, ends, detected_at, last_detected_at, end_detected_at, scopes, failure, resolvers } = record;
  return {
    ...{ block_id, event_id, kind, probe_cc, probe_asn, target, input, has_onset, is_national, is_new, day },
    ...{ detected_at, last_detected_at, end_detected_at, scopes, failure, resolvers },
    ...{ site: siteOf(target), service: serviceOf(target), software_version: record.software_version },
    cause: record.address,
    is_in_dns: record.layers.includes('dns'),
    started_at: toIso(starts[0] ?? 0),
    ended_at: ends.length < starts.length ? null : toIso(ends.at(-1) ?? 0),
    interval_starts: starts.map(toIso),
    interval_ends: ends.map(toIso),
  };
}

/** A shutdown has no measurements. It counts the expected sessions, up to the newest hour of data. */
function tallyOfShutdown({ n_expected, n_seen, starts, ends, day }: EventDetectorBlocksRow, newest: Seconds): Tally {
  const last = ends[starts.length - 1] ?? Math.min(newest, fromIso(day) + DAY);
  const n_failed = Math.max(0, n_expected - n_seen);
  const times = { last_blocked_at: last, last_measured_at: last };
  return { ...EMPTY_TALLY, ...times, n_measurements: n_expected, n_failed, n_own: n_failed };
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
  const measured = records.filter(({ failure }) => failure !== 'silent');
  const tallies = await tallyBlocks(db, measured.map(outlineOf));
  const categoriesOf = await readCategories(db, setOf(measured.map(({ target }) => target)));
  const { newest } = await queryOne<{ newest: Seconds }>(db, sql('queries/newest_source_hour'));
  const blocks = records.map((record) => {
    const isShutdown = record.failure === 'silent';
    const tally = isShutdown ? tallyOfShutdown(record, newest) : (tallies.get(record.block_id) ?? EMPTY_TALLY);
    const notBeforeOnset = (time: Seconds): string => toIso(Math.max(record.starts[0] ?? 0, time));
    return {
      ...{ ...outlineOf(record), ...tally },
      categories: categoriesOf(record.probe_cc, record.target),
      last_blocked_at: notBeforeOnset(tally.last_blocked_at),
      last_measured_at: notBeforeOnset(tally.last_measured_at),
    };
  });
  const upheld = new Set(records.map(({ block_id }) => block_id));
  const gone = names.filter(({ block_id }) => !upheld.has(block_id));
  await db.insert('folded_blocks', [
    ...blocks.map((block) => ({ ...block, row_version })),
    ...gone.map(({ code, block_id }) => ({ probe_cc: code, block_id, row_version, is_deleted: 1 })),
  ]);
}
