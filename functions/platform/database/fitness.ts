import { sql } from '../assets.js';
import type { Config } from '../config-schema.js';
import { type Database, queryOne } from './database.js';

/** The long-term release that OONI runs, and the first with the analyzer on by default. */
export const OLDEST_CLICKHOUSE = '24.8';

/** The server or the database is not one on which the pipeline may create its tables. Nothing was written. */
export class UnfitDatabase extends Error {
  override name = 'UnfitDatabase';
}

export interface ServerFacts {
  readonly database: string;
  readonly version: string;
  readonly is_cloud: number;
  /** Of the database. Empty if there is none yet. */
  readonly engine: string;
  readonly tables: readonly Record<'name' | 'engine' | 'comment', string>[];
}

export async function readServerFacts(db: Database, database: string): Promise<ServerFacts> {
  return { database, ...(await queryOne<Omit<ServerFacts, 'database'>>(db, sql('platform/server'), { database })) };
}

// Each of these returns a problem and how to fix it, or undefined.

export function versionProblem({ version }: ServerFacts): string | undefined {
  if (version.localeCompare(OLDEST_CLICKHOUSE, 'en', { numeric: true }) >= 0) return undefined;
  return `The server is ClickHouse ${version}, and oonipipe needs ${OLDEST_CLICKHOUSE} or later. Upgrade the server`;
}

export function engineProblem(
  { database, engine, is_cloud, tables }: ServerFacts,
  { cluster }: Pick<Config['clickhouse'], 'cluster'>,
): string | undefined {
  if (is_cloud) return cluster && 'ClickHouse Cloud replicates by itself. Unset clickhouse.cluster';
  if (engine === '') return undefined;
  if (!cluster) {
    if (engine !== 'Replicated') return undefined;
    return `The database ${database} is replicated, and tables made without clickhouse.cluster would keep their rows on one replica. Set clickhouse.cluster`;
  }
  const single = tables.find((table) => /^(?!Replicated)\w*MergeTree$/.test(table.engine) && table.comment !== '');
  if (engine === 'Replicated' && !single) return undefined;
  const found = engine === 'Replicated' ? `holds ${single?.name}, which is not replicated` : `has the engine ${engine}`;
  return `clickhouse.cluster is set, but the database ${database} ${found}. Unset it, or name a new database in clickhouse.database`;
}

/** Our tables have a comment and OONI's have none. That tells them apart even after an interrupted migration. */
function isOonis({ name, comment }: ServerFacts['tables'][number]): boolean {
  return ['obs_web', 'analysis_web_measurement'].includes(name) && comment === '';
}

/** `names` are those of the tables and views that the migrations make. */
export function tablesProblem({ database, tables }: ServerFacts, names: ReadonlySet<string>): string | undefined {
  // It is the first table to be made, so without it none of the others is ours.
  const isBegun = tables.some(({ name }) => name === 'schema_migrations');
  const foreign = tables.filter((table) => names.has(table.name) && (!isBegun || isOonis(table)));
  if (foreign.length === 0) return undefined;
  const listed = foreign.map(({ name }) => name).join(', ');
  return `The database ${database} holds tables that oonipipe did not make, under names that it needs: ${listed}. Give oonipipe a database of its own in clickhouse.database, and copy OONI's rows to it with \`oonipipe import ${database}\``;
}
