import type { Database } from '../platform/database/database.js';
import { ReferenceRefused, type TableRows } from './revision.js';

/** Real revisions change a few rows. Small sets are exempt, since any edit is a large share of them. */
const MAX_SHARE_LOST = 0.2;
const ROWS_ALWAYS_ALLOWED_TO_GO = 10;
const MAX_GROWTH = 3;
const SMALL_SET = 100;

/** Refuses a revision that differs so much from the previous snapshot that the file may be truncated or swapped. */
export async function checkChange(
  db: Database,
  { table, rows, identity }: TableRows,
  previousId: string,
): Promise<void> {
  if (identity.length === 0) return;
  const before = await db.query<object>(
    `SELECT DISTINCT ${identity.join(', ')} FROM ${table}_snapshots WHERE snapshot_id = {id:String}`,
    { id: previousId },
  );
  const keyOf = (row: object): string => JSON.stringify(row, [...identity]);
  const after = new Set(rows.map(keyOf));
  const lost = before.filter((row) => !after.has(keyOf(row))).length;
  const advice = 'If that is right, run `oonipipe reference update --force`';
  if (lost > Math.max(ROWS_ALWAYS_ALLOWED_TO_GO, before.length * MAX_SHARE_LOST)) {
    throw new ReferenceRefused(`${table} would lose or change ${lost} of its ${before.length} rows. ${advice}`);
  }
  if (before.length >= SMALL_SET && after.size > before.length * MAX_GROWTH) {
    throw new ReferenceRefused(`${table} would grow from ${before.length} to ${after.size} rows. ${advice}`);
  }
}
