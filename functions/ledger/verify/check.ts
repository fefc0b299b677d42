import type { Database } from '../../platform/database/database.js';
import type { Seconds, TimeRange } from '../../platform/time.js';

/** A finished read of an object, as the ledger has it. */
export interface Read {
  readonly object_key: string;
  readonly etag: string;
  readonly filter: string;
  /** Empty if it left no receipts. */
  readonly read_id: string;
  readonly row_version: number;
  /** Copies included. */
  readonly n_measurements: number;
  readonly start_hours: readonly Seconds[];
}

/** What is checked at once: the reads of one day of arrival, or of several small days. */
export interface Slice {
  readonly arrivals: TimeRange;
  readonly reads: readonly Read[];
  /** The start hours that those reads touched, less those of slices that were checked before. */
  readonly hours: readonly Seconds[];
}

/** Work that the ledger records as done, but whose rows are not all there. */
export interface Loss {
  readonly tier: number;
  /** An object's key, an hour or a day. */
  readonly unit: string;
  /** How many rows each table lacks. Empty if the unit cannot be checked. */
  readonly missing: Readonly<Record<string, number>>;
}

export interface Losses {
  readonly losses: readonly Loss[];
  /** Makes those units stale, so that the next run that covers them does them again. */
  makeStale(): Promise<void>;
}

export type LedgerCheck = (db: Database, slice: Slice) => Promise<Losses>;

/** The counts that are above zero. */
export function shortfalls(counts: Readonly<Record<string, number>>): Record<string, number> {
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}
