import { IN_HOURS } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import type { Database, Params } from '../platform/database/database.js';

/** Deletes the imported observations of measurements that have now been read from the archive, in these hours. */
export async function retireImportedObservations(db: Database, hours: Params): Promise<void> {
  const imported = await db.query<{ source_table: string }>(
    `SELECT DISTINCT source_table FROM ledger_imports
     WHERE startsWith(source_table, 'obs_') AND day + INTERVAL 1 DAY > {from:DateTime} AND day < {to:DateTime}`,
    hours,
  );
  for (const { source_table: table } of imported)
    await db.command(sql('import/retire', { table, in_hours: IN_HOURS }), hours);
}
