import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import { detectedDays } from '../ledger/detected-days.js';
import { type OutdatedObjects, outdatedObjects } from '../ledger/objects.js';
import { scoredHours } from '../ledger/scored-hours.js';
import type { UnitState } from '../ledger/voted-hours.js';
import { sql } from '../platform/assets.js';
import { type Database, queryOne } from '../platform/database/database.js';
import { type BadObject, badObjects } from './bad-objects.js';
import { type ReferenceStatus, referenceStatus } from './reference-status.js';
import { readTallies } from './tallies.js';

type States = Readonly<Record<UnitState, number>>;

interface ObjectCounts {
  readonly listed: number;
  readonly done: number;
  readonly damaged: number;
  readonly failed: number;
  /** Not read, or only through a filter. */
  readonly pending: number;
}

interface EntryCounts {
  readonly read: number;
  readonly ingested: number;
  readonly unsupported: number;
  readonly filtered: number;
  readonly rejected: number;
}

interface RowCounts {
  /** Copies count once. */
  readonly distinct: number;
  readonly first_started_at: string | null;
  readonly last_started_at: string | null;
}

interface FailedStep {
  readonly step: string;
  readonly unit: string;
  readonly error: string;
}

export interface Status {
  readonly objects: ObjectCounts & OutdatedObjects;
  readonly measurements: EntryCounts & RowCounts;
  readonly unsupported_tests: Readonly<Record<string, number>>;
  /** Supported measurements that gave no observation. */
  readonly empty_tests: Readonly<Record<string, number>>;
  readonly reject_causes: Readonly<Record<string, number>>;
  readonly rule_set: string;
  readonly hours_scored: States;
  readonly days_detected: States;
  /** By kind and status, like `blocking ongoing`. */
  readonly events: Readonly<Record<string, number>>;
  readonly reference: readonly ReferenceStatus[];
  readonly bad_objects: readonly BadObject[];
  readonly failed_steps: readonly FailedStep[];
}

const EXAMPLES = 20;

function statesOf(units: readonly { readonly state: UnitState }[]): States {
  const count = (wanted: UnitState): number => units.filter(({ state }) => state === wanted).length;
  return { done: count('done'), stale: count('stale'), failed: count('failed') };
}

/** What is ingested, scored, detected and stale, over all time. */
export async function readStatus(db: Database): Promise<Status> {
  return {
    objects: { ...(await queryOne<ObjectCounts>(db, sql('queries/object_counts'))), ...(await outdatedObjects(db)) },
    measurements: {
      ...(await queryOne<EntryCounts>(db, sql('queries/entry_counts'))),
      ...(await queryOne<RowCounts>(db, sql('queries/measurement_counts'))),
    },
    unsupported_tests: await readTallies(db, 'unsupported_tests', { since: 0 }),
    empty_tests: await readTallies(db, 'empty_tests', { since: 0 }),
    reject_causes: await readTallies(db, 'reject_causes'),
    rule_set: RULE_SET_ID,
    hours_scored: statesOf(await scoredHours(db)),
    days_detected: statesOf(await detectedDays(db)),
    events: await readTallies(db, 'event_counts'),
    reference: await referenceStatus(db),
    bad_objects: await badObjects(db, { limit: EXAMPLES }),
    failed_steps: await db.query(sql('queries/failed_steps'), { limit: EXAMPLES }),
  };
}
