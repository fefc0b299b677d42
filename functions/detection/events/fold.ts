import { TupleParam } from '@clickhouse/client';
import { DETECTOR, SHUTDOWNS, type Unit } from '../../ledger/calendar.js';
import { readTimeline } from '../../ledger/snapshots.js';
import { hourParams } from '../../ledger/steps.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy, setOf } from '../../platform/collections.js';
import { type Database, queryOne, takeVersion } from '../../platform/database/database.js';
import { messageOf } from '../../platform/errors.js';
import type { Seconds } from '../../platform/time.js';
import { together } from '../../platform/together.js';
import { BEFORE } from '../../queries/blocks.js';
import { writeBlockedSeries } from './blocked-series.js';
import { findRetractions } from './retractions.js';
import { type BlockName, writeBlocks, writeEvents } from './write.js';

export interface Folded {
  readonly events: number;
  readonly changed: number;
}

/** ClickHouse refuses a statement of over 50,000 elements, and each pair in a parameter makes several. */
const DAYS_AT_ONCE = { count: 1500 };

interface UnfoldedDay extends Pick<Unit, 'probe_cc'> {
  readonly start: Seconds;
  readonly digest: string;
  readonly output: number;
  /** The digest of the blocks that were open at its start. */
  readonly open_before: number;
  readonly change: 'checkpoint' | 'output' | 'nothing';
  /** Whether it has no finished fold under the present rules and test lists. */
  readonly must_refold: number;
  /** The version of a fold of it that did not finish, else zero. */
  readonly started_under: number;
}

interface UnfoldedHour {
  readonly start: Seconds;
  readonly version: number;
  /** The version under which it was last counted. */
  readonly counted: number;
}

async function changedBlocks(
  db: Database,
  days: readonly UnfoldedDay[],
  hours: readonly UnfoldedHour[],
): Promise<BlockName[]> {
  const statement = sql('detection/changed_blocks', { digest: sql('detection/block_digest') });
  const keyOf = ({ probe_cc, start }: UnfoldedDay): TupleParam => new TupleParam([probe_cc, start]);
  const blocks = new Map<string, BlockName>();
  const [first = [], ...others] = chunksOf(days, DAYS_AT_ONCE);
  for (const own of [first, ...others]) {
    const interrupted = own.filter(({ started_under }) => started_under > 0);
    const ownHours = own === first ? hours : [];
    const rows = await db.query<BlockName>(statement, {
      days: own.map(keyOf),
      refold: own.filter(({ must_refold }) => must_refold).map(keyOf),
      ...hourParams(ownHours.map(({ start }) => start)),
      counted: ownHours.map(({ counted }) => counted),
      interrupted: setOf(interrupted.map(({ probe_cc }) => probe_cc)),
      interrupted_under: Math.min(...interrupted.map(({ started_under }) => started_under), Number.MAX_SAFE_INTEGER),
      before: BEFORE,
    });
    for (const row of rows) blocks.set(row.block_id, row);
  }
  return [...blocks.values()];
}

const unitOf = ({ probe_cc, start }: UnfoldedDay): Unit => ({ probe_cc, day: start });

/** Writes OONI's table of states for some days. */
async function writeSeries(db: Database, days: readonly UnfoldedDay[], version: number): Promise<void> {
  const due = days.filter(({ change }) => change !== 'nothing');
  for (const [change, all] of groupBy(due, (day) => day.change)) {
    for (const own of chunksOf(all, DAYS_AT_ONCE))
      await writeBlockedSeries(db, own.map(unitOf), { version, isWhole: change === 'checkpoint' });
  }
}

function recordFolded(db: Database, days: readonly UnfoldedDay[], version: number): Promise<void> {
  return db.insert(
    'ledger_days',
    days.map((day) => ({
      ...unitOf(day),
      step: 'fold',
      row_version: version,
      status: 'done',
      digest: day.digest,
      output: day.output,
      open_change: day.open_before,
    })),
  );
}

export async function countEvents(db: Database): Promise<number> {
  return (await queryOne<{ events: number }>(db, sql('detection/count_events'))).events;
}

/** Tier 5: counts the blocks that have changed or have new votes, and sums up their events. It needs one writer. */
export async function fold(db: Database): Promise<Folded> {
  const version = await takeVersion(db);
  const { is_emptied } = await queryOne<{ is_emptied: number }>(db, sql('detection/fold_state'));
  const { current: test_lists = '' } = await readTimeline(db, 'test_lists');
  const terms = `${DETECTOR}-${test_lists}`;
  const [unfolded, hours] = await Promise.all([
    db.query<UnfoldedDay>(sql('detection/unfolded_days'), { terms, everything: Boolean(is_emptied) }),
    db.query<UnfoldedHour>(sql('detection/unfolded_hours')),
  ]);
  if (unfolded.length + hours.length === 0) return { events: await countEvents(db), changed: 0 };

  // Should this fold die half way, the next writes these days whole, even if they are by then as they were before.
  await db.insert(
    'ledger_days',
    unfolded
      .filter(({ change, started_under }) => change !== 'nothing' && started_under === 0)
      .map((day) => ({ ...unitOf(day), step: 'fold', status: 'started', row_version: version })),
  );
  const [{ changed, failed }] = await together([
    changedBlocks(db, unfolded, hours).then((blocks) => writeBlocks(db, blocks, version)),
    writeSeries(db, unfolded, version),
  ]);
  // A country that failed may have had a shutdown, or events of the first release that nothing has replaced yet.
  const days = unfolded.filter(({ probe_cc }) => (probe_cc === SHUTDOWNS ? failed.size === 0 : !failed.has(probe_cc)));
  if (failed.size === 0) await db.command(sql('detection/bury_blockless_events'), { version });
  const { retracted, upheld } = await findRetractions(db, days.map(unitOf));
  for (const event_id of await writeEvents(db, retracted, upheld)) changed.add(event_id);
  await recordFolded(db, days, version);
  if (failed.size > 0) {
    throw new Error(`The fold failed for ${[...failed.keys()].join(', ')}: ${messageOf([...failed.values()][0])}`);
  }
  await db.insert(
    'ledger_steps',
    hours.map((hour) => ({
      step: 'count',
      unit: hour.start,
      digest: String(hour.version),
      status: 'done',
      row_version: version,
    })),
  );
  return { events: await countEvents(db), changed: changed.size };
}
