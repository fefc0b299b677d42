import { readdirSync } from 'node:fs';
import { assetPath, sql } from '../assets.js';
import type { Config } from '../config-schema.js';
import { UsageError } from '../errors.js';
import { type Database, queryOne } from './database.js';
import { databaseName, openDatabase } from './open.js';

export class DatabaseTooNew extends Error {
  override name = 'DatabaseTooNew';
}

export interface Migration {
  readonly version: number;
  readonly name: string;
  readonly statements: readonly string[];
}

/** The shipped migrations, in order. A statement ends with a semicolon at the end of a line. */
export function readMigrations(): Migration[] {
  return readdirSync(assetPath('sql', 'migrations'))
    .sort()
    .map((file) => file.replace(/\.sql$/, ''))
    .map((name) => ({
      version: Number.parseInt(name, 10),
      name,
      statements: sql(`migrations/${name}`)
        .split(/;$/m)
        .filter((statement) => statement.trim() !== ''),
    }));
}

export function schemaVersion(): number {
  return Math.max(...readMigrations().map(({ version }) => version));
}

/** In a replicated database, DDL reaches every replica by itself, but data does so only for these engines. */
export function replicated(statement: string): string {
  return statement.replace(/ENGINE = (\w*MergeTree)/, 'ENGINE = Replicated$1');
}

async function createDatabase(config: Config['clickhouse'], system: Database): Promise<void> {
  const name = await databaseName(config);
  const found = await system.query('SELECT name FROM system.databases WHERE name = {name:String}', { name });
  if (found.length > 0) return;
  const cluster = JSON.stringify(config.cluster);
  await system.command(
    config.cluster
      ? `CREATE DATABASE IF NOT EXISTS ${name} ON CLUSTER ${cluster} ENGINE = Replicated('/clickhouse/databases/${name}', '{shard}', '{replica}')`
      : `CREATE DATABASE IF NOT EXISTS ${name}`,
  );
}

async function appliedVersions(db: Database): Promise<number[]> {
  const { found } = await queryOne<{ found: number }>(db, sql('platform/has_migrations'));
  if (!found) return [];
  const rows = await db.query<{ version: number }>('SELECT DISTINCT version FROM schema_migrations');
  return rows.map(({ version }) => version);
}

/**
 * Applies the migrations that the database lacks and returns their names. Every statement can be repeated, and a
 * migration is recorded last, so an interrupted one is simply run again.
 */
export async function migrate(
  db: Database,
  { cluster }: Pick<Config['clickhouse'], 'cluster'> = {},
): Promise<string[]> {
  const migrations = readMigrations();
  const applied = await appliedVersions(db);
  const known = schemaVersion();
  const newest = Math.max(0, ...applied);
  if (newest > known) {
    throw new DatabaseTooNew(
      `The database has schema version ${newest}, newer than the ${known} that this oonipipe knows. Nothing was changed. Upgrade oonipipe`,
    );
  }
  const pending = migrations.filter(({ version }) => !applied.includes(version));
  for (const { version, name, statements } of pending) {
    for (const statement of statements) await db.command(cluster ? replicated(statement) : statement);
    await db.insert('schema_migrations', [{ version, name }]);
  }
  return pending.map(({ name }) => name);
}

/** Opens the database, creating and migrating it as needed. */
export async function openMigrated(config: Config['clickhouse']): Promise<{ db: Database; applied: string[] }> {
  const isDefault = (await databaseName(config)) === 'default';
  if (isDefault && config.cluster)
    throw new UsageError('clickhouse.cluster needs a database of its own: set clickhouse.database');
  const db = await openDatabase(config);
  const system = await openDatabase({ ...config, database: 'system' });
  try {
    if (!isDefault) await createDatabase(config, system);
    return { db, applied: await migrate(db, config) };
  } catch (error) {
    await db.close();
    throw error;
  } finally {
    await system.close();
  }
}
