import type { DataFormat } from '@clickhouse/client';
import type { Config } from '../config-schema.js';
import { reveal } from '../secrets.js';
import type { Database, Params, TextRows } from './database.js';
import type { Engine, Settings } from './engine.js';
import { bind, type Bound } from './parameters.js';
import { serverEngine } from './server.js';
import { NEWER_SETTINGS, PIPELINE_SETTINGS } from './settings.js';
import { untilVisible } from './visibility.js';

function databaseOn(engine: Engine): Database {
  const bound = (statement: string, params: Params = {}): Bound => bind(statement, params, engine.parameterBytes);
  const insertText = async (rows: TextRows): Promise<void> =>
    rows.body.length > 0 ? engine.insertText(rows) : undefined;
  const execute: Database['execute'] = (statement, params, name) =>
    untilVisible(() => engine.execute(bound(statement, params), name));

  return {
    query: <Row>(statement: string, params?: Params) =>
      untilVisible(() =>
        engine.withClient(async (client) => {
          const result = await client.query({ ...bound(statement, params), format: 'JSONEachRow' });
          return result.json<Row>();
        }),
      ),
    execute,
    async command(statement, params, name) {
      await execute(statement, params, name);
    },
    insert: (table, rows) => insertText({ table, format: 'JSONEachRow', body: rows.map(toJsonLine).join('') }),
    insertText,
    raw: (statement, format, params) =>
      engine.withClient(async (client) => {
        // The client lists fewer formats than ClickHouse has, and ClickHouse refuses an unknown one.
        const clickhouse_settings = { default_format: format as DataFormat };
        const result = await client.exec({ ...bound(statement, params), clickhouse_settings });
        return result.stream;
      }),
    close: () => engine.close(),
  };
}

/** ClickHouse refuses a whole insert over one lone surrogate, which `JSON.stringify` writes as an escape. */
function toJsonLine(row: object): string {
  return `${JSON.stringify(row).replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (escape) => (escape === '\\\\' ? escape : '\ufffd'))}\n`;
}

/** The name of the database that the configuration means. */
export async function databaseName({ url, database }: Config['clickhouse']): Promise<string> {
  return database ?? ((url && new URL(await reveal(url)).pathname.slice(1)) || 'default');
}

/** The connection of the API and the dashboard. It writes nothing, so it has no replicas to wait for. */
export function readerOf({ clickhouse, api }: Config): Config['clickhouse'] {
  return clickhouse.url ? { ...clickhouse, url: api.clickhouse_url ?? clickhouse.url, one_replica: true } : clickhouse;
}

/** Connects to the configured server, or else to the embedded engine. It does not migrate. */
export async function openDatabase(config: Config['clickhouse'], settings: Settings = {}): Promise<Database> {
  const database = await databaseName(config);
  if (config.url) {
    const waitForReplicas = config.cluster !== undefined && !config.one_replica;
    const options = { database, waitForReplicas, settings: { ...PIPELINE_SETTINGS, ...settings } };
    return databaseOn(serverEngine(new URL(await reveal(config.url)), options));
  }
  const { embeddedEngine } = await import('./embedded.js');
  const options = { database, settings: { ...PIPELINE_SETTINGS, ...NEWER_SETTINGS, ...settings } };
  return databaseOn(embeddedEngine(config.data, options));
}
