import { sql } from '../functions/platform/assets.js';
import type { Database } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { databaseName } from '../functions/platform/database/open.js';
import type { Services } from '../functions/platform/services.js';

async function uuidOf(db: Database, name: string): Promise<string | undefined> {
  const rows = await db.query<{ uuid: string }>('SELECT uuid FROM system.databases WHERE name = {name:String}', {
    name,
  });
  return rows[0]?.uuid;
}

/**
 * A dry run is the real run, on a copy of the database that is then dropped. The copy's parts are hard links to the
 * original's, so it costs time for each partition, and disk only for what the run writes. The copy always has the same
 * name, so that one grant covers it and the next dry run removes what a killed one left.
 */
export async function onTrial<Result>(
  services: Services,
  work: (trial: Services, database: string) => Promise<Result>,
): Promise<Result> {
  const { db: live, config } = services;
  const { cluster } = config.clickhouse;
  const original = await databaseName(config.clickhouse);
  const database = `${original}_dry_run_copy`;
  const drop = (): Promise<void> =>
    live.command(`DROP DATABASE IF EXISTS ${database} ${cluster ? `ON CLUSTER ${JSON.stringify(cluster)}` : ''} SYNC`);
  await drop();
  const { db } = await openMigrated({ ...config.clickhouse, database });
  const uuid = await uuidOf(live, database);
  async function release(): Promise<void> {
    await db.close();
    if ((await uuidOf(live, database)) !== uuid)
      throw new Error('Another dry run started on this database and replaced the copy. Run one at a time');
    await drop();
  }
  async function run(): Promise<Result> {
    const partitions = await live.query<Record<string, string>>(sql('platform/partitions'), { trial: database });
    for (const { table, partition_id } of partitions)
      await db.command(`ALTER TABLE ${table} ATTACH PARTITION ID '${partition_id}' FROM ${original}.${table}`);
    return work({ ...services, db }, database);
  }
  return run().finally(release);
}
