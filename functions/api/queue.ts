import pLimit from 'p-limit';
import type { Config } from '../platform/config-schema.js';
import type { Database, Params } from '../platform/database/database.js';

/** Each is below the number of connections, so that one is always free for `/health`. */
const STATEMENTS_AT_ONCE = { embedded: 2, server: 8 };
/** A page makes up to ten requests, so this is several people who load one in the same moment. */
export const MAX_OPEN_REQUESTS = 64;
/** Past this, a person has given up, and a script is better told to come back. */
const LONGEST_WAIT_MS = 20_000;
export const RETRY_AFTER_SECONDS = 5;

/** The request was not served, since the queue was full or slow, or its client had left. */
export class NotServed extends Error {}

/** Serves one request, with a database whose statements wait their turn. `left` is aborted when the client hangs up. */
export type Queue = <Reply>(left: AbortSignal, serve: (db: Database) => Promise<Reply>) => Promise<Reply>;

export function requestQueue(db: Database, { clickhouse }: Config): Queue {
  const turns = pLimit(STATEMENTS_AT_ONCE[clickhouse.url ? 'server' : 'embedded']);
  const open = new Set<AbortSignal>();

  return async (left, serve) => {
    for (const other of open) if (other.aborted) open.delete(other);
    if (open.size >= MAX_OPEN_REQUESTS) throw new NotServed();

    function query<Row>(statement: string, params?: Params): Promise<Row[]> {
      const deadline = performance.now() + LONGEST_WAIT_MS;
      return turns(async () => {
        if (left.aborted || performance.now() > deadline) throw new NotServed();
        const rows = await db.query<Row>(statement, params);
        if (left.aborted) throw new NotServed();
        return rows;
      });
    }

    open.add(left);
    try {
      return await serve({ ...db, query });
    } finally {
      open.delete(left);
    }
  };
}
