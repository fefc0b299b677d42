import { sql } from '../platform/assets.js';
import { type Database, queryOne } from '../platform/database/database.js';
import { SUPPORTED_TESTS } from '../platform/nettest-names.js';
import { readTimeline } from './snapshots.js';

/**
 * Raise it whenever a supported test would give other rows. `status` then counts the objects to read again. A new
 * nettest needs no rise, since the ledger knows which objects hold it.
 */
export const PARSER_VERSION = 4;

export interface OutdatedObjects {
  /** Read by an older parser, or holding a test that was not supported then and is now. */
  readonly older_parser: number;
  /** Read with any fingerprints but the current ones, which is right for hours before those came out. */
  readonly older_fingerprints: number;
  /** Those of them that were read before any fingerprints were loaded, so that no blockpage was recognised. */
  readonly no_fingerprints: number;
}

/** How many objects `--reingest` would read differently. */
export async function outdatedObjects(db: Database): Promise<OutdatedObjects> {
  const { current } = await readTimeline(db, 'fingerprints');
  return queryOne(db, sql('ledger/outdated_objects'), {
    parser_version: PARSER_VERSION,
    supported: SUPPORTED_TESTS,
    fingerprints: current,
  });
}
