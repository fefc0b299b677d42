import { sumBy } from 'es-toolkit';
import { RULES_VERSION } from '../../rules/registry.js';
import { checksumHours, thinnedHours } from '../ledger/hours.js';
import { type ScoredHour, scoredHours } from '../ledger/scored-hours.js';
import { type Attempt, hourParams, IN_HOURS, readSteps, runStep, spanOf } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { type Database, queryOne } from '../platform/database/database.js';
import { seeing, sees } from '../platform/database/visibility.js';
import { isTransient, StatementRunning } from '../platform/errors.js';
import type { Seconds } from '../platform/time.js';
import { setVerdictsAside } from './history.js';
import { retireImportedObservations } from './imported.js';
import type { RuleSet } from './rule-set.js';
import { stage, unstage } from './staging.js';

/** Bounds the memory of one statement. An hour is never split, since its measurements serve as controls for each other. */
const MAX_MEASUREMENTS = 100_000;
/** Bounds the lists of hours in a statement. It is high, since each batch of a sparse history pays a second of planning. */
const MAX_HOURS = 10_000;

/** Groups hours, in their order, into those that one statement can score. */
export function batchesOf(hours: readonly ScoredHour[]): ScoredHour[][] {
  const batches: { hours: ScoredHour[]; measurements: number }[] = [];
  const open = new Map<string, (typeof batches)[number]>();
  for (const hour of hours) {
    const kind = `${hour.snapshot} ${hour.hasRuleMatches}`;
    let batch = open.get(kind);
    if (!batch || batch.hours.length === MAX_HOURS || batch.measurements + hour.measurements > MAX_MEASUREMENTS) {
      batch = { hours: [], measurements: 0 };
      batches.push(batch);
      open.set(kind, batch);
    }
    batch.hours.push(hour);
    batch.measurements += hour.measurements;
  }
  return batches.map((batch) => batch.hours);
}

export interface Scoring {
  readonly ruleSet: RuleSet;
  readonly version: number;
  /** Names the statement that writes tier 2. Default: it has no name. */
  readonly statement?: Attempt['statement'];
}

/** The result of `writeScores`. */
export interface Written {
  /** The database, with its queries waiting until they see the new rows. */
  readonly db: Database;
  /** Frees the staged rows. Call it last: an attempt that is resumed before then reads them again. */
  tidy(): Promise<void>;
}

const SEES_SCORES = sees(
  'count() > 0',
  `analysis_web_measurement WHERE ${IN_HOURS.replace(/\{(\w+):/g, '{scored_$1:')} AND row_version >= {scored_version:UInt64}`,
);

/** Writes the rows of a batch: from tier 2 alone if its rule matches are still valid, else from tier 1. */
export async function writeScores(
  db: Database,
  batch: readonly ScoredHour[],
  { ruleSet, version, statement }: Scoring,
): Promise<Written> {
  const hours = hourParams(batch.map(({ hour }) => hour));
  const params = {
    ...hours,
    receipts: sumBy(batch, ({ receipts }) => receipts),
    snapshot_id: batch[0]?.snapshot,
    rule_set: ruleSet.id,
    rules_version: RULES_VERSION,
    version,
  };
  const staged = batch.every(({ hasRuleMatches }) => hasRuleMatches)
    ? undefined
    : await stage(db, { statement: ruleSet.stage, params, name: statement?.('stage') });
  const tidy = async (): Promise<void> => staged && unstage(db, staged);
  try {
    const { written } = await (staged
      ? db.execute(ruleSet.score, { ...params, ...staged }, statement?.('score'))
      : db.execute(ruleSet.reweigh, params, statement?.('reweigh')));
    const scored = Object.entries({ ...hours, version }).map(([name, value]) => [`scored_${name}`, value]);
    return { db: written ? seeing(db, SEES_SCORES, Object.fromEntries(scored)) : db, tidy };
  } catch (error) {
    // After other errors the staged rows are left to expire, since the statement or a retry may still read them.
    if (!isTransient(error) && !(error instanceof StatementRunning)) await tidy();
    throw error;
  }
}

/** Tombstones what these hours no longer produce, and says whether there was any. */
export async function sweep(db: Database, hours: readonly Seconds[], version: number): Promise<boolean> {
  const records = await readSteps(db, 'score', spanOf(hours));
  const thinned = await thinnedHours(db, spanOf(hours));
  const versions = hours.map((hour) => {
    // A verdict whose observations were dropped cannot be produced again, so it must be kept.
    if (thinned.has(hour)) return 0;
    const record = records.get(hour);
    return record?.status === 'done' ? Math.max(version, record.row_version) : version;
  });
  const params = { ...hourParams(hours), versions };
  const leftovers = sql('analysis/leftovers', {
    in_hours: IN_HOURS,
    is_read_without_uid: sql('analysis/read_without_uid', { in_hours: IN_HOURS }),
  });
  const { count } = await queryOne<{ count: number }>(db, `SELECT count() AS count FROM (${leftovers})`, params);
  if (count === 0) return false;
  // A tombstone outranks only the row that it replaces, never one that a later attempt is writing.
  const tombstones = `SELECT * REPLACE (row_version + 1 AS row_version, 1 AS is_deleted) FROM (${leftovers})`;
  await db.command(`INSERT INTO analysis_web_measurement ${tombstones}`, params);
  return true;
}

/** An hour with dropped observations keeps rows from earlier scorings, so its checksum must read those too. */
async function recordChecksums(db: Database, hours: readonly Seconds[], version: number): Promise<void> {
  const thinned = await thinnedHours(db, spanOf(hours));
  await checksumHours(db, hours, hours.some((hour) => thinned.has(hour)) ? 0 : version);
}

/** Scores one of `batchesOf`, and records it. */
export async function scoreBatch(db: Database, planned: readonly ScoredHour[], ruleSet: RuleSet): Promise<void> {
  const wanted = new Set(planned.map(({ hour }) => hour));
  let batch: ScoredHour[] = [];
  const hoursOfBatch = (): Seconds[] => batch.map(({ hour }) => hour);
  const done = await runStep({
    db,
    step: 'score',
    async digests() {
      const now = await scoredHours(db, { starts: spanOf(wanted) }, ruleSet.id);
      // Since the plan, another run may have scored an hour, or an operator may have pinned it.
      batch = now.filter(
        ({ hour, state, snapshot }) => wanted.has(hour) && state !== 'done' && snapshot === planned[0]?.snapshot,
      );
      return new Map(batch.map(({ hour, digest }) => [hour, digest]));
    },
    async work({ version, statement }) {
      if (batch.length === 0) return undefined;
      const keepChanged = await setVerdictsAside(db, hourParams(hoursOfBatch()), statement('history'));
      await retireImportedObservations(db, hourParams(hoursOfBatch()));
      const written = await writeScores(db, batch, { ruleSet, version, statement });
      await sweep(written.db, hoursOfBatch(), version);
      await keepChanged();
      await recordChecksums(written.db, hoursOfBatch(), version);
      return { version, written };
    },
  });
  if (!done) return;
  const { version, written } = done;
  await written.tidy();
  // Of two overlapping attempts, whichever records last sees the other's rows and record here.
  if (await sweep(written.db, hoursOfBatch(), version)) await recordChecksums(written.db, hoursOfBatch(), version);
}
