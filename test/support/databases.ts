// Creating a database takes ten times as long as emptying one, so a worker's tests take turns on a few.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { inject } from 'vitest';
import type { Config } from '../../functions/platform/config-schema.js';
import { type Database, queryOne } from '../../functions/platform/database/database.js';
import { openMigrated } from '../../functions/platform/database/migrate.js';
import { openDatabase } from '../../functions/platform/database/open.js';
import { whenScopeEnds } from './cleanup.js';

/** An idle database takes a hundredth of a core. */
const MAX_SPARE = 3;

/** The embedded engine binds one folder per process. */
export const dataFolder = join(inject('runFolder'), `data-${process.pid}`);

/** The names of empty databases. */
const spare: string[] = [];
let migratedShape: string | undefined;
/** Stays open, or the engine would stop and load every table again. */
let admin: Promise<Database> | undefined;

/** Changes with anything that emptying the tables does not undo. */
async function shapeOf(db: Database, database: string) {
  const { shape } = await queryOne<{ shape: string }>(
    db,
    `SELECT toString((
       (SELECT sum(cityHash64(replaceAll(create_table_query, database, ''))) FROM system.tables WHERE database = {database:String}),
       (SELECT count() FROM system.detached_parts WHERE database = {database:String}),
       (SELECT count() FROM system.mutations WHERE database = {database:String}),
       (SELECT (count(), sum(version)) FROM ${database}.schema_migrations))) AS shape`,
    { database },
  );
  return shape;
}

async function release(db: Database, { url, database = '' }: Config['clickhouse']) {
  const isReusable =
    !url && spare.length < MAX_SPARE && (await shapeOf(db, database).catch(() => 'broken')) === migratedShape;
  if (!isReusable) return db.command(`DROP DATABASE ${database} SYNC`);
  const used = await db.query<{ name: string }>(
    `SELECT name FROM system.tables
     WHERE database = {database:String} AND engine LIKE '%MergeTree' AND total_rows > 0 AND name != 'schema_migrations'`,
    { database },
  );
  for (const { name } of used) {
    await db.command(`SYSTEM START MERGES ${database}.${name}`);
    await db.command(`TRUNCATE TABLE ${database}.${name}`);
  }
  spare.push(database);
}

/** An empty, migrated database, until the end of the test that asks for it. Outside a test, until the end of the file. */
export async function emptyDatabase(config: Config['clickhouse']) {
  const reused = spare.pop();
  const database = reused ?? `test_${randomBytes(6).toString('hex')}`;
  const clickhouse = { ...config, database };
  const system = (admin ??= openDatabase({ ...config, database: 'system' }));
  const opening = reused ? openDatabase(clickhouse) : openMigrated(clickhouse).then(({ db }) => db);
  whenScopeEnds(async () => {
    await (await opening).close();
    await release(await system, clickhouse);
  });
  const db = await opening;
  migratedShape ??= await shapeOf(await system, database);
  return { clickhouse, db };
}
