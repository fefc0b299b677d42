import { randomBytes } from 'node:crypto';
import { sql } from '../functions/platform/assets.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { databaseName } from '../functions/platform/database/open.js';
import type { Services } from '../functions/platform/services.js';

/**
 * A dry run is the real run, on a copy of the database that is then dropped. The copy's parts are hard links to the
 * original's, so it costs time for each partition, and disk only for what the run writes.
 */
export async function onTrial<Result>(
  services: Services,
  work: (trial: Services, database: string) => Promise<Result>,
): Promise<Result> {
  const { db: live, config } = services;
  const original = await databaseName(config.clickhouse);
  const database = `${original}_trial_${randomBytes(4).toString('hex')}`;
  try {
    const { db } = await openMigrated({ ...config.clickhouse, database, cluster: undefined });
    try {
      for (const { table, partition_id } of await live.query<Record<string, string>>(sql('platform/partitions'), {
        trial: database,
      }))
        await db.command(`ALTER TABLE ${table} ATTACH PARTITION ID '${partition_id}' FROM ${original}.${table}`);
      return await work({ ...services, db }, database);
    } finally {
      await db.close();
    }
  } finally {
    await live.command(`DROP DATABASE IF EXISTS ${database} SYNC`);
  }
}
