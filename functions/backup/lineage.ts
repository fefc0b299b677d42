// Scheduled backups continue after a data loss, so the newest backup alone may be almost empty.
import { sumBy } from 'es-toolkit';
import { type Database, queryColumn } from '../platform/database/database.js';
import { backupNames, type Manifest, manifestIfReadable } from './manifest.js';
import type { BackupStore } from './store.js';

/** These tables are append-only, so a lower row count means that data was lost. */
const GROWING_TABLES = ['alert_log', 'event_marks', 'block_marks', 'exclusions', 'reference_snapshots'];

export interface NamedManifest extends Manifest {
  readonly name: string;
}

/** The newest backup whose manifest can be read. */
export async function lastBackup(store: BackupStore): Promise<NamedManifest | undefined> {
  for (const name of (await backupNames(store)).toReversed()) {
    const manifest = await manifestIfReadable(store, name);
    if (manifest) return { ...manifest, name };
  }
  return undefined;
}

const rowsOf = ({ pieces }: Manifest, table: string): number =>
  sumBy(pieces, (piece) => (piece.table === table ? piece.rows : 0));

/** The earlier backups, oldest first, that a new one does not replace. */
export async function unrestoredBefore(db: Database, next: Manifest, last?: NamedManifest): Promise<string[]> {
  if (!last) return [];
  const made = new Set(await queryColumn(db, 'SELECT name FROM ledger_backups'));
  const restored = new Set(await queryColumn(db, 'SELECT name FROM ledger_restores'));
  const hasShrunk = GROWING_TABLES.some((table) => rowsOf(next, table) < rowsOf(last, table));
  const open = made.has(last.name)
    ? [...last.unrestored, ...(hasShrunk ? [last.name] : [])]
    : [...last.unrestored.filter((name) => !made.has(name)), last.name];
  return open.filter((name) => !restored.has(name));
}
