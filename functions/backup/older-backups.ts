// All that is different about a backup of an older schema. Once it is restored, its rows are like any others.
import type { Database } from '../platform/database/database.js';
import { readMigrations } from '../platform/database/migrate.js';
import type { Manifest } from './manifest.js';

/** These are no longer copied, because detection rebuilds them. */
export const FORMERLY_KEPT_TABLES = ['event_detector_cusums'];

/** The migrations that convert stored rows. */
const REWRITING_MIGRATIONS = [34, 43, 47];

/** The rows that an intact piece has at least. An estimate from before the export proves only that it is not empty. */
export function leastRows({ rows_are_exact }: Manifest, rows: number): number {
  return rows_are_exact ? rows : 1;
}

/** Repeats the inserts of the migrations that the restored rows have missed. */
export async function convertRows(db: Database, manifests: readonly Manifest[]): Promise<void> {
  const oldest = Math.min(...manifests.map(({ schema_version }) => schema_version));
  for (const { version, statements } of readMigrations()) {
    if (version <= oldest || !REWRITING_MIGRATIONS.includes(version)) continue;
    for (const statement of statements.filter((each) => /^INSERT/m.test(each))) await db.command(statement);
  }
}
