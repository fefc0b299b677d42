import pLimit from 'p-limit';
import type { Config } from '../platform/config-schema.js';
import type { Database, Params } from '../platform/database/database.js';

/** Both limits are below the size of the connection pool, so that one connection is always free for `/health`. */
const STATEMENTS_AT_ONCE = { embedded: 2, server: 8 };
/** A page makes up to ten requests, so this is several people who load one in the same moment. */
export const MAX_OPEN_REQUESTS = 64;
/** A query that has waited this long gets 503, which tells a script to retry later. */
const LONGEST_WAIT_MS = 20_000;
export const RETRY_AFTER_SECONDS = 5;

/** The request was not served, since the queue was full or slow, or its client had disconnected. */
export class NotServed extends Error {}

/** Runs one request's work with a database whose queries are queued. `signal` aborts when the client disconnects. */
export type Queue = <Reply>(signal: AbortSignal, serve: (db: Database) => Promise<Reply>) => Promise<Reply>;

export function requestQueue(db: Database, { clickhouse }: Config): Queue {
  const limit = pLimit(STATEMENTS_AT_ONCE[clickhouse.url ? 'server' : 'embedded']);
  const open = new Set<AbortSignal>();

  return async (signal, serve) => {
    for (const other of open) if (other.aborted) open.delete(other);
    if (open.size >= MAX_OPEN_REQUESTS) throw new NotServed();

    function query<Row>(statement: string, params?: Params): Promise<Row[]> {
      const deadline = performance.now() + LONGEST_WAIT_MS;
      return limit(async () => {
        if (signal.aborted || performance.now() > deadline) throw new NotServed();
        const rows = await db.query<Row>(statement, params);
        if (signal.aborted) throw new NotServed();
        return rows;
      });
    }

    open.add(signal);
    try {
      return await serve({ ...db, query });
    } finally {
      open.delete(signal);
    }
  };
}
