import { chunk } from 'es-toolkit';
import { DETECTOR } from '../../ledger/calendar.js';
import { readTimeline } from '../../ledger/snapshots.js';
import { spanOf } from '../../ledger/steps.js';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import { type Database, queryOne, takeVersion } from '../../platform/database/database.js';
import { DAY, type Seconds } from '../../platform/time.js';
import { writeBlocks } from './blocks.js';
import { summariseEvents, writeEvents } from './events.js';
import { findRetractions } from './retractions.js';

/** Blocks are counted this many at a time, which bounds the memory. */
const AT_ONCE = 10_000;

export async function countEvents(db: Database): Promise<number> {
  return (await queryOne<{ events: number }>(db, sql('detection/count_events'))).events;
}

/** Tier 5: counts the blocks that have changed or have new votes, and sums up their events. It needs one writer. */
export async function rollUp(db: Database): Promise<{ events: number; changed: number }> {
  const version = await takeVersion(db);
  const { is_emptied } = await queryOne<{ is_emptied: number }>(db, sql('detection/is_emptied'));
  const { current: test_lists = '' } = await readTimeline(db, 'test_lists');
  const days = await db.query<{ probe_cc: string; day: Seconds; due: string }>(sql('detection/unrolled_days'), {
    terms: `${DETECTOR}-${test_lists}`,
    everything: Boolean(is_emptied),
  });
  if (days.length === 0) return { events: await countEvents(db), changed: 0 };
  const record = (status: 'started' | 'done'): Promise<void> => {
    const attempt = { step: 'fold', status, row_version: version };
    const rows = days.map(({ due, ...unit }) => ({ ...unit, ...attempt, digest: status === 'done' ? due : '' }));
    return db.insert('ledger_days', rows);
  };
  // Once the first blocks are written, nothing else would tell that the tables had been emptied.
  if (is_emptied) await record('started');

  const countries = groupBy(days, ({ probe_cc }) => probe_cc);
  const { from, to } = spanOf(days.map(({ day }) => day));
  const blocks = await db.query<{ code: string; block_id: string }>(sql('detection/changed_blocks'), {
    from,
    to: to - 1 + DAY,
    countries: [...countries.keys()],
    days: [...countries.values()].map((own) => own.map(({ day }) => day)),
  });
  for (const batch of chunk(blocks, AT_ONCE)) await writeBlocks(db, batch, version);
  const summarised = await summariseEvents(db, version);
  const { retracted, upheld } = await findRetractions(db, [...countries.keys()]);
  const changed = new Set([...summarised, ...(await writeEvents(db, retracted, upheld))]);
  await record('done');
  return { events: await countEvents(db), changed: changed.size };
}
