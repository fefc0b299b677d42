import { TupleParam } from '@clickhouse/client';
import type { Unit } from '../../ledger/calendar.js';
import { readTimeline } from '../../ledger/snapshots.js';
import { spanOf } from '../../ledger/steps.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy, setOf } from '../../platform/collections.js';
import { type Database, queryOne, takeVersion } from '../../platform/database/database.js';
import { digestOf } from '../../platform/digest.js';
import type { EventDetectorBlocksRow } from '../../platform/rows/blocks.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { BEFORE } from '../../queries/blocks.js';
import type { EventFacts } from '../../queries/events-identity.js';
import { eventOf } from '../../queries/events-summary.js';
import { writeBlockedSeries } from './blocked-series.js';
import { countBlocks, type FoldedBlock } from './count.js';
import { findRetractions } from './retractions.js';

export interface Folded {
  readonly events: number;
  readonly changed: number;
}

/** Blocks are folded in order of country and event, this many at a time, which bounds the fold's memory. */
const AT_ONCE = { count: 20_000 };
/** ClickHouse refuses a statement of over 50,000 elements, and each pair in a parameter makes several. */
const DAYS_AT_ONCE = { count: 2000 };

interface UnfoldedDay extends Pick<Unit, 'probe_cc'> {
  readonly start: Seconds;
  readonly digest: string;
  readonly output: number;
  /** The digest of the blocks that were open at its start. */
  readonly open_before: number;
  readonly change: 'checkpoint' | 'output' | 'nothing';
}

/** Writes the events that differ from the stored ones, and buries the others named. It returns the ids of both. */
async function writeEvents(db: Database, events: readonly EventFacts[], gone: readonly string[]): Promise<string[]> {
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
async function foldBlocks(db: Database, ids: readonly string[], row_version: number): Promise<string[]> {
  const records = await db.query<EventDetectorBlocksRow>(sql('detection/latest_blocks'), { ids });
  const event_ids = setOf(records.map(({ event_id }) => event_id));
  const [stored, blocks] = await Promise.all([
    db.query<FoldedBlock>(sql('detection/blocks_of_events'), { ids, event_ids }),
    countBlocks(db, records),
  ]);
  const [asked, upheld] = [new Set(ids), new Set(blocks.map(({ block_id }) => block_id))];
  const events = groupBy(
    [...blocks, ...stored.filter(({ block_id }) => !asked.has(block_id))],
    ({ event_id }) => event_id,
  );
  const emptied = setOf(stored.map(({ event_id }) => event_id)).filter((event_id) => !events.has(event_id));
  const changed = await writeEvents(db, [...events.values()].map(eventOf), emptied);
  const gone = stored.filter(({ block_id }) => asked.has(block_id) && !upheld.has(block_id));
  await db.insert('folded_blocks', [
    ...blocks.map((block) => ({ ...block, row_version })),
    ...gone.map(({ probe_cc, block_id }) => ({ probe_cc, block_id, row_version, is_deleted: 1 })),
  ]);
  return changed;
}

async function changedBlocks(db: Database, days: readonly UnfoldedDay[], hours: readonly Seconds[]): Promise<string[]> {
  const span = spanOf(hours);
  const ids = new Set<string>();
  const [first = [], ...others] = chunksOf(days, DAYS_AT_ONCE);
  for (const own of [first, ...others]) {
    const rows = await db.query<{ block_id: string }>(sql('detection/changed_blocks'), {
      days: own.map(({ probe_cc, start }) => new TupleParam([probe_cc, start])),
      hours: own === first ? hours : [],
      ...{ from: span.from, to: span.to - 1 + HOUR, before: BEFORE },
    });
    for (const { block_id } of rows) ids.add(block_id);
  }
  return [...ids];
}

export async function countEvents(db: Database): Promise<number> {
  return (await queryOne<{ events: number }>(db, sql('detection/count_events'))).events;
}

/** Tier 5: counts the blocks that have changed or have new votes, and sums up their events. It needs one writer. */
export async function fold(db: Database): Promise<Folded> {
  const version = await takeVersion(db);
  const { is_emptied } = await queryOne<{ is_emptied: number }>(db, sql('detection/fold_state'));
  const { current: test_lists = '' } = await readTimeline(db, 'test_lists');
  const [days, hours] = await Promise.all([
    db.query<UnfoldedDay>(sql('detection/unfolded_days'), { test_lists, everything: Boolean(is_emptied) }),
    db.query<{ start: Seconds; digest: string }>(sql('detection/unfolded_hours')),
  ]);
  if (days.length + hours.length === 0) return { events: await countEvents(db), changed: 0 };

  const changed = new Set<string>();
  for (const ids of chunksOf(
    await changedBlocks(
      db,
      days,
      hours.map(({ start }) => start),
    ),
    AT_ONCE,
  )) {
    for (const event_id of await foldBlocks(db, ids, version)) changed.add(event_id);
  }
  const unitOf = ({ probe_cc, start }: UnfoldedDay): Unit => ({ probe_cc, day: start });
  await db.command(sql('detection/bury_old_events'), { version });
  const { retracted, upheld } = await findRetractions(db, days.map(unitOf));
  for (const event_id of await writeEvents(db, retracted, upheld)) changed.add(event_id);
  for (const [change, all] of groupBy(days, ({ change }) => change)) {
    for (const own of chunksOf(change === 'nothing' ? [] : all, DAYS_AT_ONCE))
      await writeBlockedSeries(db, own.map(unitOf), { version, isWhole: change === 'checkpoint' });
  }

  const done = { status: 'done', row_version: version };
  await db.insert(
    'ledger_days',
    days.map((day) => ({
      ...done,
      ...unitOf(day),
      step: 'fold',
      digest: day.digest,
      output: day.output,
      open_change: day.open_before,
    })),
  );
  await db.insert(
    'ledger_steps',
    hours.map(({ start, digest }) => ({ ...done, step: 'count', unit: start, digest })),
  );
  return { events: await countEvents(db), changed: changed.size };
}
