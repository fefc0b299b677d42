import { loadConfig } from '../platform/config.js';
import { openMigrated } from '../platform/database/migrate.js';

/** Run by each deployment, before the other functions get their new code. */
export async function migrate(): Promise<{ applied: string[] }> {
  const { db, applied } = await openMigrated(loadConfig(process.env).clickhouse);
  await db.close();
  return { applied };
}
