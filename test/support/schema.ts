// Runs the migrations once for all test files. Making the tables as they then stand takes a third of the time.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { loadConfig } from '../../functions/platform/config.js';
import { openMigrated } from '../../functions/platform/database/migrate.js';

declare module 'vitest' {
  interface ProvidedContext {
    schema: { database: string; statements: string[]; migrations: object[] };
  }
}

export default async function provideSchema(project: TestProject) {
  const [data, database] = [mkdtempSync(join(tmpdir(), 'oonipipe-schema-')), 'migrated_once'];
  const { db } = await openMigrated(loadConfig({}, { clickhouse: { data, database } }).clickhouse);
  const tables = await db.query<{ statement: string }>(
    `SELECT create_table_query AS statement FROM system.tables WHERE database = currentDatabase()
     ORDER BY endsWith(engine, 'View'), name`,
  );
  const migrations = await db.query<object>('SELECT * FROM schema_migrations');
  await db.close();
  project.provide('schema', { database, statements: tables.map(({ statement }) => statement), migrations });
  return () => rmSync(data, { recursive: true, force: true });
}
