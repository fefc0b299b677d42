// Tier 5 and delivery have a single writer. On AWS that is a function with a concurrency of one, which does not stop a
// laptop.
import { takeVersion } from '../platform/database/database.js';
import type { Services } from '../platform/services.js';
import { DAY } from '../platform/time.js';

/** A stack rolls up every hour. One that has not done so for this long is taken to be switched off. */
const LEASE = DAY;
const MICROSECONDS = 1e6;

/**
 * Whether this process may write events and send alerts. A deployed function always may, and takes a lease to keep others
 * out.
 */
export async function isTheWriter({ db, config, isDeployed }: Services): Promise<boolean> {
  if (!config.clickhouse.url) return true;
  const row_version = await takeVersion(db);
  if (isDeployed) {
    await db.insert('ledger_lease', [{ row_version }]);
    return true;
  }
  const since = row_version - LEASE * MICROSECONDS;
  return (await db.query('SELECT 1 FROM ledger_lease WHERE row_version > {since:UInt64}', { since })).length === 0;
}

export const LEFT_TO_THE_STACK =
  'A deployed stack writes the events of this database and sends its alerts. Its next run will do so';
