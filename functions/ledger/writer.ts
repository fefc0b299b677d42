import { takeVersion } from '../platform/database/database.js';
import type { Services } from '../platform/services.js';
import { DAY } from '../platform/time.js';

// Tier 5 and delivery have one writer. On AWS that is a function with a concurrency of one, which a laptop cannot queue for.

/** A stack folds every hour. One that has not for this long has been switched off. */
const LEASE = DAY;
const MICROSECONDS = 1e6;

/** Whether this process may write events and send alerts. A deployed function always may, and says so to the others. */
export async function isTheWriter({ db, config, secondsLeft }: Services): Promise<boolean> {
  if (!config.clickhouse.url) return true;
  const row_version = await takeVersion(db);
  if (secondsLeft() < Infinity) {
    await db.insert('ledger_steps', [{ step: 'writer', unit: 0, status: 'done', row_version }]);
    return true;
  }
  const leases = await db.query("SELECT 1 FROM ledger_steps WHERE step = 'writer' AND row_version > {since:UInt64}", {
    since: row_version - LEASE * MICROSECONDS,
  });
  return leases.length === 0;
}

export const LEFT_TO_THE_STACK =
  'A deployed stack writes the events of this database and sends its alerts. Its next run will do so';
