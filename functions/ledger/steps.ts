import { sql } from '../platform/assets.js';
import { type Database, type Params, type StatementName, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { isTransient, messageOf, StatementRunning } from '../platform/errors.js';
import { HOUR, type Seconds, type TimeRange } from '../platform/time.js';

/**
 * The steps that are recorded by start hour. `survey` is the checksum of tier 2. `upgrade` marks the hour up to which a
 * replaced detector had seen the data, so that older changes are not announced.
 */
export type Step = 'score' | 'quality' | 'survey' | 'upgrade';

/** A digest for each hour or day. */
export type Digests = ReadonlyMap<Seconds, string>;

export interface StepRecord {
  readonly unit: Seconds;
  readonly status: 'started' | 'failed' | 'done';
  readonly digest: string;
  readonly row_version: number;
}

/** The smallest range that holds the start of every unit. */
export function spanOf(units: Iterable<Seconds>): TimeRange {
  const sorted = [...units].sort((a, b) => a - b);
  return { from: sorted[0] ?? 0, to: (sorted.at(-1) ?? -1) + 1 };
}

export const START_HOUR = 'toUnixTimestamp(toStartOfHour(measurement_start_time))';

/** Selects the start hours given by `hourParams`. The range lets ClickHouse use the primary key. */
export const IN_HOURS = `measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
  AND ${START_HOUR} IN {hours:Array(UInt32)}`;

/** Parameters that name some hours, and the range that holds them. */
export function hourParams(hours: readonly Seconds[]): TimeRange & Params {
  const { from, to } = spanOf(hours);
  return { from, to: to - 1 + HOUR, hours };
}

export async function readSteps(db: Database, step: Step, range: TimeRange): Promise<Map<Seconds, StepRecord>> {
  const rows = await db.query<StepRecord>(sql('ledger/steps'), { step, ...range });
  return new Map(rows.map((row) => [row.unit, row]));
}

/** The units that the step has not finished with these inputs, newest first. */
export async function staleUnits(db: Database, step: Step, wanted: Digests): Promise<Seconds[]> {
  const records = await readSteps(db, step, spanOf(wanted.keys()));
  return [...wanted.keys()]
    .filter((unit) => records.get(unit)?.status !== 'done' || records.get(unit)?.digest !== wanted.get(unit))
    .sort((a, b) => b - a);
}

export interface Attempt {
  /** The version of every row that this attempt writes. */
  readonly version: number;
  /** A name for a long statement of this attempt, for `db.command`. */
  statement(label: string): StatementName;
}

export interface StepOptions<Result> {
  readonly db: Database;
  readonly step: Step;
  /** The units to work on, with the digests of their inputs. Read them here: the version must be taken first. */
  digests(): Promise<Digests>;
  work(attempt: Attempt): Promise<Result>;
}

/** The version of an unfinished attempt on exactly these units and inputs, whose statement may still be running. */
function resumableVersion(records: ReadonlyMap<Seconds, StepRecord>, digests: Digests): number | undefined {
  const versions = new Set(
    [...digests].map(([unit, digest]) => {
      const record = records.get(unit);
      return record?.status === 'started' && record.digest === digest ? record.row_version : undefined;
    }),
  );
  return versions.size === 1 ? [...versions][0] : undefined;
}

/**
 * Runs a step on some units: take a version, take the digests, do the work, record it. If it is interrupted, or its inputs
 * change meanwhile, the units stay stale. If two attempts overlap, the later version wins in both the rows and the ledger.
 */
export async function runStep<Result>({ db, step, digests: readDigests, work }: StepOptions<Result>): Promise<Result> {
  const fresh = await takeVersion(db);
  const digests = await readDigests();
  const version = resumableVersion(await readSteps(db, step, spanOf(digests.keys())), digests) ?? fresh;
  const record = (status: StepRecord['status'], error = ''): Promise<void> =>
    db.insert(
      'ledger_steps',
      [...digests].map(([unit, digest]) => ({ step, unit, status, digest, error, row_version: version })),
    );

  await record('started');
  try {
    const result = await work({
      version,
      statement: (label) => ({
        id: `oonipipe-${step}-${label}-${digestOf([...digests].sort())}-${version}`,
        resumed: version !== fresh,
      }),
    });
    await record('done');
    return result;
  } catch (error) {
    // After a lost connection the statement may go on, so the attempt stays open for the retry to resume.
    if (!isTransient(error) && !(error instanceof StatementRunning)) await record('failed', messageOf(error));
    throw error;
  }
}
