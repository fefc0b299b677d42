import { Readable } from 'node:stream';
import { type ClickHouseClient, ClickHouseError, ClickHouseLogLevel, createClient } from '@clickhouse/client';
import { sql } from '../assets.js';
import { StatementRunning } from '../errors.js';
import type { Execution } from './database.js';
import type { Engine, EngineOptions, Settings } from './engine.js';
import { NEWER_SETTINGS } from './settings.js';

/** Parameters travel in the URL, and an Application Load Balancer allows 16 kB for the whole request line. */
const URL_BUDGET_BYTES = 8000;

/** Longer than a Lambda lives; the client's default of 30 seconds would abandon healthy statements. */
const REQUEST_TIMEOUT_MS = 3_600_000;

const HTTP_SETTINGS: Settings = {
  // Progress headers keep a load balancer from closing a quiet connection, and end a statement whose client is gone.
  send_progress_in_http_headers: 1,
  http_headers_progress_interval_ms: '50000',
  // Otherwise an error in mid-reply would become one more row of a clean response, and a partial result would look complete.
  http_write_exception_in_output_format: 0,
};

export interface ServerOptions extends EngineOptions {
  /** Each insert waits for all the replicas that the tables have, so any of them can serve the next read. */
  readonly waitForReplicas: boolean;
}

interface Connection {
  readonly client: ClickHouseClient;
  readonly settings: Settings;
}

function isOneOf(error: unknown, ...types: string[]): boolean {
  return error instanceof ClickHouseError && types.includes(error.type ?? '');
}

async function rowsOf<Row>(
  client: ClickHouseClient,
  query: string,
  query_params?: Record<string, unknown>,
): Promise<Row[]> {
  return (await client.query({ query, query_params, format: 'JSONEachRow' })).json<Row>();
}

async function finishedExecution(client: ClickHouseClient, id: string): Promise<Execution | undefined> {
  // The server refuses this id while the statement runs. Check that before the log, or the statement could end unseen in
  // between.
  await client.command({ query: 'SELECT 1', query_id: id, clickhouse_settings: { log_queries: 0 } });
  try {
    await client.command({ query: 'SYSTEM FLUSH LOGS' });
    const [found] = await rowsOf<Execution>(client, sql('platform/finished_statement'), { id });
    return found;
  } catch (error) {
    // With no query log, or no right to it, the statement runs again. That costs time and changes no row.
    if (isOneOf(error, 'UNKNOWN_TABLE', 'ACCESS_DENIED')) return undefined;
    throw error;
  }
}

/** A ClickHouse server, over HTTP. */
export function serverEngine(url: URL, { database, settings, waitForReplicas }: ServerOptions): Engine {
  const clientWith = (clickhouse_settings: Settings): ClickHouseClient =>
    createClient({
      url: url.origin,
      username: decodeURIComponent(url.username) || 'default',
      password: decodeURIComponent(url.password),
      database,
      application: 'oonipipe',
      request_timeout: REQUEST_TIMEOUT_MS,
      log: { level: ClickHouseLogLevel.OFF },
      // The timer that closes idle sockets stands still while a Lambda function is frozen.
      keep_alive: { eagerly_destroy_stale_sockets: true },
      clickhouse_settings,
    });

  /** Reads the server's version and settings, and makes a matching client. */
  async function connect(): Promise<Connection> {
    const scout = clientWith({});
    try {
      const known = await rowsOf<{ name: string }>(scout, sql('platform/known_settings'), {
        names: Object.keys(NEWER_SETTINGS),
      });
      const newer = Object.entries(NEWER_SETTINGS).filter(([name]) => known.some((row) => row.name === name));
      const suited = { ...HTTP_SETTINGS, ...Object.fromEntries(newer), ...settings };
      return { client: clientWith(suited), settings: suited };
    } finally {
      await scout.close();
    }
  }

  let connecting: Promise<Connection> | undefined;
  let withQuorum: ClickHouseClient | undefined;
  async function withClient<Result>(work: (client: ClickHouseClient) => Promise<Result>): Promise<Result> {
    connecting ??= connect().catch((error: unknown) => {
      connecting = undefined;
      throw error;
    });
    const connection = await connecting;
    // Only a table tells how many replicas there are, so a new database is asked again until it has one.
    if (waitForReplicas && !withQuorum) {
      const [quorum] = await rowsOf<Settings>(connection.client, sql('platform/quorum'));
      if (quorum?.insert_quorum) withQuorum ??= clientWith({ ...quorum, ...connection.settings });
    }
    return work(withQuorum ?? connection.client);
  }

  return {
    parameterBytes: URL_BUDGET_BYTES,
    withClient,
    execute: (statement, name) =>
      withClient(async (client) => {
        const note = name?.note ?? '';
        // With no header to send, the server does not notice that the function is gone, and carries on.
        const outliving = { send_progress_in_http_headers: 0, log_comment: note, log_queries: 1 } as const;
        try {
          const finished = name?.resumed ? await finishedExecution(client, name.id) : undefined;
          if (finished) return finished;
          const { summary } = await client.command({
            ...statement,
            ...(name && { query_id: name.id, clickhouse_settings: outliving }),
          });
          return { note, written: summary && Number(summary.written_rows) };
        } catch (error) {
          if (!isOneOf(error, 'QUERY_WITH_SAME_ID_IS_ALREADY_RUNNING')) throw error;
          throw new StatementRunning(`The statement ${name?.id} is still running on the server`, { cause: error });
        }
      }),
    insertText: ({ table, columns, format, body, settings: clickhouse_settings }) =>
      withClient(async (client) => {
        const query = `INSERT INTO ${table}${columns ? ` (${columns.join(', ')})` : ''} FORMAT ${format}`;
        const values = Readable.from([body], { objectMode: true });
        const { stream } = await client.exec({ query, values, clickhouse_settings });
        await stream.toArray();
      }),
    async close() {
      await (await connecting?.catch(() => undefined))?.client.close();
      await withQuorum?.close();
    },
  };
}
