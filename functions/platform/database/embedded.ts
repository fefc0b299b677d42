import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  type ClickHouseClient,
  type ClickHouseClientConfigOptions,
  ClickHouseLogLevel,
  createClient,
  parseError,
} from '@clickhouse/client';
import { createChdbConnection } from 'chdb/connection';
import pLimit from 'p-limit';
import { messageOf } from '../errors.js';
import type { Engine, EngineOptions } from './engine.js';

/** A connection runs one statement at a time, so there are several. */
const MAX_CONNECTIONS = 3;

/** The engine keeps its process id in a file in the folder that it has locked. Its own error does not name the cause. */
function otherHolder(path: string): string | undefined {
  const status = join(path, 'status');
  const pid = existsSync(status) ? /^PID: (\d+)/.exec(readFileSync(status, 'utf8'))?.[1] : undefined;
  return pid === String(process.pid) ? undefined : pid;
}

interface Connection {
  readonly client: ClickHouseClient;
  readonly chdb: ReturnType<typeof createChdbConnection>['chdb'];
}

function connect(path: string): Connection {
  try {
    mkdirSync(path, { recursive: true });
    const own = createChdbConnection({ path });
    // chdb types its connection with its own copy of the client's types; the two are the same shape.
    const connection = own as unknown as ClickHouseClientConfigOptions['connection'];
    return { client: createClient({ connection, log: { level: ClickHouseLogLevel.OFF } }), chdb: own.chdb };
  } catch (error) {
    const pid = otherHolder(path);
    const reason = pid
      ? `it is in use by another process (${pid}), and only one can hold an embedded database. Wait for it, stop it, or give another --data`
      : messageOf(error);
    throw new Error(`Cannot open the database in ${path}: ${reason}`, { cause: error });
  }
}

/** ClickHouse in this process, on a folder. */
export function embeddedEngine(folder: string, { database, settings }: EngineOptions): Engine {
  const path = resolve(folder);
  const all: Connection[] = [];
  const idle: Connection[] = [];
  const limit = pLimit(MAX_CONNECTIONS);
  const running = new Set<Promise<unknown>>();
  const prepared = new WeakSet<Connection>();

  function open(): Connection {
    const connection = connect(path);
    all.push(connection);
    return connection;
  }

  async function use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = idle.pop() ?? open();
    try {
      // Here settings stay on the connection, so they are sent once.
      if (!prepared.has(connection))
        await connection.client.command({ query: `USE ${database}`, clickhouse_settings: settings });
      prepared.add(connection);
      return await work(connection);
    } finally {
      idle.push(connection);
    }
  }

  function withConnection<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const result = limit(() => use(work)).finally(() => running.delete(result));
    running.add(result);
    return result;
  }

  return {
    // chDB runs statements that have parameters one at a time, on whichever connection.
    parameterBytes: 0,
    withClient: (work) => withConnection(({ client }) => work(client)),
    // An embedded statement ends with its process, so there is never one to wait for.
    async execute(statement, name) {
      await withConnection(({ client }) => client.command(statement));
      return { note: name?.note ?? '' };
    },
    // Through the client, the rows would be decoded, joined to the statement and encoded again.
    async insertText({ table, columns, format, body, settings }) {
      await withConnection(({ chdb }) =>
        chdb
          .rawInsert({ table, columns, format, values: body, settings })
          .catch((error: Error) => Promise.reject(parseError(error))),
      );
    },
    async close() {
      await Promise.allSettled(running);
      for (const { client } of all.splice(0)) await client.close();
    },
  };
}
