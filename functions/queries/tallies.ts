import { sql } from '../platform/assets.js';
import type { Database, Params } from '../platform/database/database.js';

/** The result of a statement in `sql/queries` whose rows are a `name` and a count `n`. */
export async function readTallies(db: Database, statement: string, params?: Params): Promise<Record<string, number>> {
  const rows = await db.query<{ name: string; n: number }>(sql(`queries/${statement}`), params);
  return Object.fromEntries(rows.map(({ name, n }) => [name, n]));
}
