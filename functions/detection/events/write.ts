import { DETECTION } from '../../../rules/detection.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy, setOf } from '../../platform/collections.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { digestOf } from '../../platform/digest.js';
import { isTooMuch, isTransient } from '../../platform/errors.js';
import type { EventFacts } from '../../queries/events-identity.js';
import { eventOfTallies } from '../../queries/events-summary.js';
import { type Tally, tallyOf } from '../../queries/events-tally.js';
import { countBlocks, type FoldedBlock, type LatestBlock } from './count.js';

/** Blocks are folded in order of country and event, this many at a time, which bounds the fold's memory. */
const AT_ONCE = { count: 10_000 };
/** So few blocks of one country that fail are not too many: something else is wrong. */
const FEWEST_TO_SPLIT = 100;

export type BlockName = Pick<FoldedBlock, 'probe_cc' | 'block_id'>;

/** Writes the events that differ from the stored ones, and buries the others named. It returns the ids of both. */
export async function writeEvents(
  db: Database,
  events: readonly EventFacts[],
  gone: readonly string[],
): Promise<string[]> {
  if (events.length + gone.length === 0) return [];
  const row_version = await takeVersion(db);
  const stored = await db.query<{ event_id: string; digest: string }>(sql('detection/stored_events'), {
    event_ids: events.map(({ event_id }) => event_id),
  });
  const digests = new Map(stored.map(({ event_id, digest }) => [event_id, digest]));
  const rows = [
    ...events
      .map((event) => ({ ...event, digest: digestOf(event) }))
      .filter((row) => digests.get(row.event_id) !== row.digest),
    ...gone.map((event_id) => ({ event_id, is_deleted: 1 })),
  ];
  await db.insert(
    'folded_events',
    rows.map((row) => ({ ...row, row_version })),
  );
  return rows.map(({ event_id }) => event_id);
}

/** Events come first: until the blocks are written too, the stored ones still name the events that they have left. */
async function foldBlocks(db: Database, names: readonly BlockName[], row_version: number): Promise<string[]> {
  const asked = { countries: setOf(names.map(({ probe_cc }) => probe_cc)), ids: names.map(({ block_id }) => block_id) };
  const [records, stored] = await Promise.all([
    db.query<LatestBlock>(sql('detection/latest_blocks', { digest: sql('detection/block_digest') }), asked),
    db.query<BlockName & { event_id: string }>(sql('detection/stored_blocks'), asked),
  ]);
  const event_ids = setOf([...records, ...stored].map(({ event_id }) => event_id));
  const [others, blocks] = await Promise.all([
    db.query<Tally>(sql('detection/tally_blocks'), { ...asked, event_ids, witnesses: DETECTION.events.witnesses }),
    countBlocks(db, records),
  ]);
  const events = groupBy([...blocks.map(tallyOf), ...others], ({ event_id }) => event_id);
  const emptied = event_ids.filter((event_id) => !events.has(event_id));
  const changed = await writeEvents(db, [...events.values()].map(eventOfTallies), emptied);
  const upheld = new Set(blocks.map(({ block_id }) => block_id));
  const gone = stored.filter(({ block_id }) => !upheld.has(block_id));
  await db.insert('folded_blocks', [
    ...blocks.map((block) => ({ ...block, row_version })),
    ...gone.map(({ probe_cc, block_id }) => ({ probe_cc, block_id, row_version, is_deleted: 1 })),
  ]);
  return changed;
}

/** Halves, with no country in both unless there is only one. */
function halvesOf(blocks: readonly BlockName[]): BlockName[][] {
  const countries = [...groupBy(blocks, ({ probe_cc }) => probe_cc).values()];
  if (countries.length === 1) return chunksOf(blocks, { count: Math.ceil(blocks.length / 2) });
  return chunksOf(countries, { count: Math.ceil(countries.length / 2) }).map((half) => half.flat());
}

/**
 * Counts some blocks, and sums up their events. What fails is split, so that one bad country holds up no other.
 * It returns the ids of the events that changed, and the error of each country that failed alone.
 */
export async function writeBlocks(
  db: Database,
  blocks: readonly BlockName[],
  version: number,
): Promise<{ changed: Set<string>; failed: Map<string, unknown> }> {
  const [changed, failed] = [new Set<string>(), new Map<string, unknown>()];
  const batches = chunksOf(blocks, AT_ONCE);
  for (let next = batches.shift(); next; next = batches.shift()) {
    const batch = next.filter(({ probe_cc }) => !failed.has(probe_cc));
    if (batch.length === 0) continue;
    try {
      for (const event_id of await foldBlocks(db, batch, version)) changed.add(event_id);
    } catch (error) {
      if (isTransient(error) && !isTooMuch(error)) throw error;
      const [probe_cc = '', ...others] = setOf(batch.map((block) => block.probe_cc));
      if (others.length > 0 || (isTooMuch(error) && batch.length > FEWEST_TO_SPLIT))
        batches.unshift(...halvesOf(batch));
      else failed.set(probe_cc, error);
    }
  }
  return { changed, failed };
}
