import type { HourSelection } from '../ledger/hours.js';
import { type ScoredHour, scoredHours } from '../ledger/scored-hours.js';
import { hourParams, IN_HOURS } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { type Database, queryOne, takeVersion } from '../platform/database/database.js';
import { isTransient, messageOf, StatementRunning } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { toIso } from '../platform/time.js';
import { type RuleSet, ruleSetOf } from './rule-set.js';
import { batchesOf, scoreBatch } from './score-batch.js';

export interface ScoreResult {
  readonly hours: number;
  /** Distinct measurements that those hours now hold. */
  readonly measurements: number;
  /** Hours that could not be scored. The ledger has the error, and the next run tries them again. */
  readonly failed: number;
  readonly remaining: number;
}

/** A round starts no batch with less time than this left. */
const SECONDS_FOR_A_BATCH = 180;

/** If this many hours fail and none succeeds, the cause is not in the data, and trying each hour would take too long. */
const HOPELESS = 8;

/** After a batch fails, we do not know which of its hours caused it. */
async function markStale(db: Database, batch: readonly ScoredHour[]): Promise<void> {
  const row_version = await takeVersion(db);
  await db.insert(
    'ledger_steps',
    batch.map(({ hour }) => ({ step: 'score', unit: hour, status: 'started', digest: '', row_version })),
  );
}

/**
 * Scores the stale hours of a selection, newest first, while the invocation has time. Hours that failed before are
 * tried in the last round, so that they neither delay the others nor keep a run going.
 */
export async function scoreHours(
  services: Services,
  selection: HourSelection,
  ruleSet: RuleSet = ruleSetOf(),
): Promise<ScoreResult> {
  const { db, logger, signal } = services;
  const all = await scoredHours(db, selection, ruleSet.id);
  const stale = all.filter(({ state }) => state === 'stale');
  const failedBefore = all.filter(({ state }) => state === 'failed');
  const queue = [...batchesOf(stale), ...batchesOf(failedBefore)];
  const total = stale.length + failedBefore.length;
  const done = { hours: 0, measurements: 0, failed: 0 };

  async function attempt(batch: ScoredHour[]): Promise<void> {
    try {
      await scoreBatch(db, batch, ruleSet);
    } catch (error) {
      if (isTransient(error) || error instanceof StatementRunning) throw error;
      const half = Math.ceil(batch.length / 2);
      if (batch.length > 1) {
        queue.unshift(batch.slice(0, half), batch.slice(half));
        return markStale(db, batch);
      }
      logger.error('An hour could not be scored', {
        hours: batch.map(({ hour }) => toIso(hour)),
        error: messageOf(error),
      });
      done.failed += 1;
      if (done.hours === 0 && done.failed === HOPELESS && batch[0]?.state === 'stale') throw error;
      return services.progress({ stage: 'score', advance: 1, total });
    }
    const params = hourParams(batch.map(({ hour }) => hour));
    const { count } = await queryOne<{ count: number }>(db, sql('analysis/count', { in_hours: IN_HOURS }), params);
    done.hours += batch.length;
    done.measurements += count;
    services.progress({ stage: 'score', advance: batch.length, total });
  }

  for (let batch = queue.shift(); batch; batch = queue.shift()) {
    signal.throwIfAborted();
    await attempt(batch);
    if (done.hours + done.failed > 0 && services.secondsLeft() < SECONDS_FOR_A_BATCH) break;
  }
  const remaining = queue.flat().filter(({ state }) => state === 'stale').length;
  // Only the last round counts failed hours, so that a run counts each once.
  return { ...done, failed: remaining > 0 ? 0 : total - done.hours, remaining };
}
