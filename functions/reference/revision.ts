import type { Seconds } from '../platform/time.js';

/** A revision failed validation, and the last good one stays in place. */
export class ReferenceRefused extends Error {
  override name = 'ReferenceRefused';
}

/** The rows of one snapshot table, without `snapshot_id`. */
export interface TableRows {
  readonly table: string;
  readonly rows: readonly object[];
  /** The columns that tell whether a row is the same as one of the last snapshot. None: the size is not compared. */
  readonly identity: readonly string[];
}

/** A fetched and parsed revision of a set. */
export interface Content {
  readonly tables: readonly TableRows[];
  /** Rows that were left out, each with its file, line and cause. */
  readonly skipped: readonly string[];
}

/** A revision that a source offers, not yet fetched. */
export interface Candidate {
  /** Its commit or ETag, if known. One that is already stored is not fetched again. */
  readonly revision: string | undefined;
  /** Set if the content itself says from when it holds. */
  readonly validFrom?: Seconds;
  load(): Promise<Content>;
}
