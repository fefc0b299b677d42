import { REFERENCE_SETS, type ReferenceSet } from '../ledger/snapshots.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';

interface Current {
  readonly snapshot_id: string | null;
  readonly revision: string | null;
  readonly source: string | null;
  readonly valid_from: string | null;
  readonly rows: number;
  readonly snapshots: number;
}

interface Attempts {
  /** When an update last found the set good, changed or not. */
  readonly confirmed_at: string | null;
  readonly last_outcome: 'updated' | 'unchanged' | 'refused' | 'unreachable' | null;
  readonly last_detail: string;
}

export interface ReferenceStatus extends Current, Attempts {
  readonly set: ReferenceSet;
}

const NO_SNAPSHOT: Current = {
  snapshot_id: null,
  revision: null,
  source: null,
  valid_from: null,
  rows: 0,
  snapshots: 0,
};
const NO_ATTEMPT: Attempts = { confirmed_at: null, last_outcome: null, last_detail: '' };

/** The current snapshot of each set, and how its last update went. */
export async function referenceStatus(db: Database): Promise<ReferenceStatus[]> {
  const current = await db.query<Current & { set: string }>(sql('queries/reference_current'));
  const attempts = await db.query<Attempts & { set: string }>(sql('queries/reference_attempts'));
  return REFERENCE_SETS.map((set) => ({
    ...(current.find((row) => row.set === set) ?? NO_SNAPSHOT),
    ...(attempts.find((row) => row.set === set) ?? NO_ATTEMPT),
    set,
  }));
}
