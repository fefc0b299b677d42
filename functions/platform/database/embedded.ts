import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  type ClickHouseClient,
  type ClickHouseClientConfigOptions,
  ClickHouseLogLevel,
  createClient,
} from '@clickhouse/client';
import { createChdbConnection } from 'chdb/connection';
import { messageOf } from '../errors.js';
import type { Engine, EngineOptions } from './engine.js';

/** A connection runs one statement at a time, so there are several. */
const MAX_CONNECTIONS = 3;

/** While it holds a folder, the engine keeps its process id in a file there. Its own error does not name the cause. */
function otherHolder(path: string): string | undefined {
  const status = join(path, 'status');
  const pid = existsSync(status) ? /^PID: (\d+)/.exec(readFileSync(status, 'utf8'))?.[1] : undefined;
  return pid === String(process.pid) ? undefined : pid;
}

function connect(path: string): ClickHouseClient {
  try {
    mkdirSync(path, { recursive: true });
    // chdb types its connection with its own copy of the client's types; the two are the same shape.
    const connection = createChdbConnection({ path }) as unknown as ClickHouseClientConfigOptions['connection'];
    return createClient({ connection, log: { level: ClickHouseLogLevel.OFF } });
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
  const all: ClickHouseClient[] = [];
  const idle: ClickHouseClient[] = [];
  const waiting: ((client: ClickHouseClient) => void)[] = [];
  const running = new Set<Promise<unknown>>();
  const prepared = new WeakSet<ClickHouseClient>();

  async function acquire(): Promise<ClickHouseClient> {
    const free = idle.pop();
    if (free) return free;
    if (all.length === MAX_CONNECTIONS) return new Promise((give) => waiting.push(give));
    const client = connect(path);
    all.push(client);
    return client;
  }

  async function use<Result>(work: (client: ClickHouseClient) => Promise<Result>): Promise<Result> {
    const client = await acquire();
    try {
      // Here settings stay on the connection, so they are sent once.
      if (!prepared.has(client)) await client.command({ query: `USE ${database}`, clickhouse_settings: settings });
      prepared.add(client);
      return await work(client);
    } finally {
      const next = waiting.shift();
      if (next) next(client);
      else idle.push(client);
    }
  }

  function withClient<Result>(work: (client: ClickHouseClient) => Promise<Result>): Promise<Result> {
    const result = use(work).finally(() => running.delete(result));
    running.add(result);
    return result;
  }

  return {
    withClient,
    // An embedded statement ends with its process, so there is never one to wait for.
    async runNamed(query, query_params) {
      await withClient((client) => client.command({ query, query_params }));
    },
    async close() {
      await Promise.allSettled(running);
      for (const client of all.splice(0)) await client.close();
    },
  };
}
