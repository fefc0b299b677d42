import { DETECTION } from '../../rules/detection.js';
import { readTimeline } from '../ledger/snapshots.js';
import { readSteps } from '../ledger/steps.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { ALL_TIME, DAY, type Seconds } from '../platform/time.js';

/** A day's reports reach back one window, and the events that they can touch a little further. */
const REACH = 2 * DETECTION.windowDays * DAY;

export interface FoldWork {
  /** An event whose end was declared before this cannot have changed, so the fold need not grow with history. */
  readonly horizon: Seconds;
  record(row_version: number): Promise<void>;
}

/** What has changed in tier 4 or in the test lists since the last fold, if anything has. */
export async function foldWork(db: Database, hasEvents: boolean): Promise<FoldWork | undefined> {
  const { current: testLists } = await readTimeline(db, 'test_lists');
  const folded = await readSteps(db, 'fold', ALL_TIME);
  const changed = [...(await readSteps(db, 'detect', ALL_TIME)).values()]
    .map(({ unit, status, digest }) => ({ unit, digest: digestOf([status, digest, testLists]) }))
    .filter(({ unit, digest }) => folded.get(unit)?.digest !== digest);
  // Without a single event, all is read, in case the table was emptied to rebuild it.
  if (changed.length === 0 && hasEvents) return undefined;
  return {
    horizon: hasEvents ? Math.max(0, Math.min(...changed.map(({ unit }) => unit)) - REACH) : 0,
    record: (row_version) =>
      db.insert(
        'ledger_steps',
        changed.map((day) => ({ ...day, step: 'fold', status: 'done', row_version })),
      ),
  };
}
