import { sql } from '../platform/assets.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { type Seconds, startOfHour } from '../platform/time.js';

export const REFERENCE_SETS = ['fingerprints', 'test_lists', 'asnmeta', 'netinfo'] as const;
export type ReferenceSet = (typeof REFERENCE_SETS)[number];

/** The id of a set that has no snapshot yet. */
export const NO_SNAPSHOT = '';

/** Which snapshot of a set is in force when. */
export interface Timeline {
  readonly current: string;
  /** The snapshot pinned to that time's hour, else the newest from before the hour began, else the oldest. */
  at(time: Seconds): string;
}

export async function readTimeline(db: Database, set: ReferenceSet): Promise<Timeline> {
  const snapshots = await db.query<{ since: Seconds; snapshot_id: string }>(sql('ledger/snapshots'), { set });
  const pinRows = await db.query<{ hour: Seconds; snapshot_id: string }>(sql('ledger/pins'), { set });
  const pins = new Map(pinRows.map(({ hour, snapshot_id }) => [hour, snapshot_id]));
  return {
    current: snapshots.at(-1)?.snapshot_id ?? NO_SNAPSHOT,
    at(time) {
      const hour = startOfHour(time);
      const inForce = snapshots.findLast(({ since }) => since <= hour) ?? snapshots[0];
      return pins.get(hour) ?? inForce?.snapshot_id ?? NO_SNAPSHOT;
    },
  };
}

export interface Pin {
  readonly set: ReferenceSet;
  readonly hours: readonly Seconds[];
  readonly snapshotId: string;
}

/** Makes these start hours use this snapshot from now on, in every later run. */
export async function pinSnapshot(db: Database, { set, hours, snapshotId }: Pin): Promise<void> {
  if (snapshotId === NO_SNAPSHOT) return;
  const row_version = await takeVersion(db);
  await db.insert(
    'reference_pins',
    hours.map((start_hour) => ({ reference_set: set, start_hour, snapshot_id: snapshotId, row_version })),
  );
}

/** The gzipped MaxMind database of a netinfo snapshot. */
export async function readNetinfo(db: Database, snapshotId: string): Promise<Buffer> {
  const chunks = await db.query<{ data: string }>(sql('ledger/netinfo'), { snapshot_id: snapshotId });
  return Buffer.concat(chunks.map(({ data }) => Buffer.from(data, 'base64')));
}
