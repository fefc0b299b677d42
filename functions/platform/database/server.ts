import { Readable } from 'node:stream';
import { ClickHouseError, ClickHouseLogLevel, createClient } from '@clickhouse/client';
import { sql } from '../assets.js';
import { StatementRunning } from '../errors.js';
import type { Engine, EngineOptions } from './engine.js';

/** Longer than a Lambda lives; the client's default of 30 seconds would abandon healthy statements. */
const REQUEST_TIMEOUT_MS = 3_600_000;

/** A ClickHouse server, over HTTP. */
export function serverEngine(url: URL, { database, settings }: EngineOptions): Engine {
  const client = createClient({
    url: url.origin,
    username: decodeURIComponent(url.username) || 'default',
    password: decodeURIComponent(url.password),
    database,
    application: 'oonipipe',
    request_timeout: REQUEST_TIMEOUT_MS,
    log: { level: ClickHouseLogLevel.OFF },
    // The timer that closes idle sockets stands still while a Lambda function is frozen.
    keep_alive: { eagerly_destroy_stale_sockets: true },
    clickhouse_settings: {
      // Progress headers keep a load balancer from closing the quiet connection of a long statement.
      send_progress_in_http_headers: 1,
      http_headers_progress_interval_ms: '50000',
      // Otherwise an error in mid-reply ends it cleanly with one more row, and a part would pass for the whole.
      http_write_exception_in_output_format: 0,
      ...settings,
    },
  });

  async function hasFinished(id: string): Promise<boolean> {
    try {
      await client.command({ query: 'SYSTEM FLUSH LOGS' });
      const result = await client.query({ query: sql('platform/finished_statement'), query_params: { id } });
      return (await result.json()).data.length > 0;
    } catch (error) {
      // With no query log, or no right to it, the statement runs again. That costs time and changes no row.
      if (error instanceof ClickHouseError && ['UNKNOWN_TABLE', 'ACCESS_DENIED'].includes(error.type ?? ''))
        return false;
      throw error;
    }
  }

  return {
    withClient: (work) => work(client),
    async runNamed(query, query_params, { id, resumed }) {
      if (resumed && (await hasFinished(id))) return;
      try {
        await client.command({ query, query_params, query_id: id });
      } catch (error) {
        if (!(error instanceof ClickHouseError && error.type === 'QUERY_WITH_SAME_ID_IS_ALREADY_RUNNING')) throw error;
        throw new StatementRunning(`The statement ${id} is still running on the server`, { cause: error });
      }
    },
    async insertText({ table, columns, format, body, settings: clickhouse_settings }) {
      const query = `INSERT INTO ${table}${columns ? ` (${columns.join(', ')})` : ''} FORMAT ${format}`;
      const values = Readable.from([body], { objectMode: true });
      const { stream } = await client.exec({ query, values, clickhouse_settings });
      await stream.toArray();
    },
    close: () => client.close(),
  };
}
