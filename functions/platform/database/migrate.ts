import { basename } from 'node:path';
import { sql, sqlNames } from '../assets.js';
import type { Config } from '../config-schema.js';
import { digestOf } from '../digest.js';
import { UsageError } from '../errors.js';
import { type Database, queryColumn, queryOne } from './database.js';
import { engineProblem, readServerFacts, tablesProblem, UnfitDatabase, versionProblem } from './fitness.js';
import { databaseName, openDatabase } from './open.js';

export class DatabaseTooNew extends Error {
  override name = 'DatabaseTooNew';
}

export interface Migration {
  readonly version: number;
  readonly name: string;
  readonly statements: readonly string[];
}

/** A statement ends with a semicolon at the end of a line. */
function statementsIn(file: string): string[] {
  return sql(file)
    .split(/;$/m)
    .filter((statement) => statement.trim() !== '');
}

/** The shipped migrations, in order. */
export function readMigrations(): Migration[] {
  return sqlNames('migrations/').map((file) => {
    const name = basename(file);
    return { version: Number.parseInt(name, 10), name, statements: statementsIn(file) };
  });
}

export function schemaVersion(): number {
  return Math.max(...readMigrations().map(({ version }) => version));
}

/** In a replicated database, DDL reaches every replica by itself, but data does so only for these engines. */
export function replicated(statement: string): string {
  return statement.replace(/ENGINE = (\w*MergeTree)/, 'ENGINE = Replicated$1');
}

/** The names of the tables and views that the migrations make. */
export function migratedNames(): Set<string> {
  const made = /^CREATE [A-Z ]*?(?:TABLE|VIEW) (?:IF NOT EXISTS )?(\w+)/m;
  return new Set(
    readMigrations().flatMap(({ statements }) => statements.flatMap((each) => made.exec(each)?.[1] ?? [])),
  );
}

/** Tuning that an older server lacks is left out. It changes no row. */
async function applyStatement(db: Database, statement: string): Promise<void> {
  await db.command(statement).catch((error: Error & { type?: string }) => {
    if (error.type !== 'UNKNOWN_SETTING' || !/^ALTER TABLE \w+ MODIFY SETTING/m.test(statement)) throw error;
  });
}

/** Creates the configured database, through a connection to another. */
export async function createDatabase(config: Config['clickhouse'], system: Database): Promise<void> {
  const name = await databaseName(config);
  const cluster = JSON.stringify(config.cluster);
  await system.command(
    config.cluster
      ? `CREATE DATABASE IF NOT EXISTS ${name} ON CLUSTER ${cluster} ENGINE = Replicated('/clickhouse/databases/${name}', '{shard}', '{replica}')`
      : `CREATE DATABASE IF NOT EXISTS ${name}`,
  );
}

async function appliedVersions(db: Database): Promise<number[]> {
  const { found } = await queryOne<{ found: number }>(db, sql('platform/has_migrations'));
  return found ? queryColumn(db, 'SELECT DISTINCT version FROM schema_migrations') : [];
}

/** The first line of `sql/schema.sql`, while that holds what the migrations make. */
export function schemaHeader(): string {
  return `-- Written by \`npm run generate\` from the migrations ${digestOf(readMigrations())}. A new embedded database starts from it.`;
}

/**
 * Creating the final schema directly takes a third of the time of all migrations. That is safe only on the embedded
 * engine, whose version is pinned. A server gets each migration.
 */
export async function createSchema(db: Database): Promise<string[]> {
  if ((await appliedVersions(db)).length > 0 || !sql('schema').startsWith(schemaHeader())) return [];
  for (const statement of statementsIn('schema')) await db.command(statement);
  const migrations = readMigrations().map(({ version, name }) => ({ version, name }));
  await db.insert('schema_migrations', migrations);
  return migrations.map(({ name }) => name);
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
    for (const statement of statements) await applyStatement(db, cluster ? replicated(statement) : statement);
    await db.insert('schema_migrations', [{ version, name }]);
  }
  return pending.map(({ name }) => name);
}

/** Opens the database, creating and migrating it as needed. One that is unfit is refused before any write. */
export async function openMigrated(config: Config['clickhouse']): Promise<{ db: Database; applied: string[] }> {
  const name = await databaseName(config);
  if (name === 'default' && config.cluster)
    throw new UsageError('clickhouse.cluster needs a database of its own: set clickhouse.database');
  const db = await openDatabase(config);
  const system = await openDatabase({ ...config, database: 'system' });
  try {
    const facts = await readServerFacts(system, name);
    const problem = versionProblem(facts) ?? tablesProblem(facts, migratedNames()) ?? engineProblem(facts, config);
    if (problem) throw new UnfitDatabase(`${problem}. Nothing was changed`);
    if (facts.engine === '') await createDatabase(config, system);
    const created = config.url ? [] : await createSchema(db);
    return { db, applied: created.length > 0 ? created : await migrate(db, config) };
  } catch (error) {
    await db.close();
    throw error;
  } finally {
    await system.close();
  }
}
