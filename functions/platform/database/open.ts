import type { DataFormat } from '@clickhouse/client';
import type { Config } from '../config-schema.js';
import { reveal } from '../secrets.js';
import type { Database, Params, TextRows } from './database.js';
import type { Engine, Settings } from './engine.js';
import { serverEngine } from './server.js';

/** Each is spelled out because its default differs between ClickHouse versions, or would lose or refuse rows. */
const PIPELINE_SETTINGS: Settings = {
  async_insert: 0,
  date_time_input_format: 'best_effort',
  date_time_output_format: 'iso',
  // A row never moves between partitions without a tombstone in the old one.
  do_not_merge_across_partitions_select_final: 1,
  // Row versions remove duplicates. A replicated table would also drop a block that it has seen before a restore.
  insert_deduplicate: 0,
  // One object can hold clocks that are wrong by any number of months.
  max_partitions_per_insert_block: 0,
  output_format_json_quote_64bit_integers: 0,
  session_timezone: 'UTC',
};

/** ClickHouse reads a DateTime parameter as text, and refuses a number of few digits, such as zero. */
function withTimesAsNumbers(statement: string, params: Params = {}): string {
  return statement.replace(/\{(\w+):DateTime\}/g, (placeholder, name: string) =>
    typeof params[name] === 'number' ? `toDateTime({${name}:UInt32})` : placeholder,
  );
}

function databaseOn(engine: Engine): Database {
  const insertText = async (rows: TextRows): Promise<void> =>
    rows.body.length > 0 ? engine.insertText(rows) : undefined;

  return {
    query: <Row>(statement: string, query_params?: Params) =>
      engine.withClient(async (client) => {
        const query = withTimesAsNumbers(statement, query_params);
        const result = await client.query({ query, query_params, format: 'JSONEachRow' });
        return result.json<Row>();
      }),
    async command(statement, query_params, name) {
      const query = withTimesAsNumbers(statement, query_params);
      if (name) await engine.runNamed(query, query_params, name);
      else await engine.withClient((client) => client.command({ query, query_params }));
    },
    insert: (table, rows) => insertText({ table, format: 'JSONEachRow', body: rows.map(toJsonLine).join('') }),
    insertText,
    raw: (statement, format, query_params) =>
      engine.withClient(async (client) => {
        // The client lists fewer formats than ClickHouse has, and ClickHouse refuses an unknown one.
        const clickhouse_settings = { default_format: format as DataFormat };
        const query = query_params ? withTimesAsNumbers(statement, query_params) : statement;
        const result = await client.exec({ query, query_params, clickhouse_settings });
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

/** Connects to the configured server, or else to the embedded engine. It does not migrate. */
export async function openDatabase(config: Config['clickhouse'], settings: Settings = {}): Promise<Database> {
  const options = { database: await databaseName(config), settings: { ...PIPELINE_SETTINGS, ...settings } };
  if (config.url) return databaseOn(serverEngine(new URL(await reveal(config.url)), options));
  const { embeddedEngine } = await import('./embedded.js');
  return databaseOn(embeddedEngine(config.data, options));
}
