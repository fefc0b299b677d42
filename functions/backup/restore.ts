import { createInterface } from 'node:readline';
import type { Database } from '../platform/database/database.js';
import { DatabaseTooNew, schemaVersion } from '../platform/database/migrate.js';
import { messageOf } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { backupLocation } from './backup.js';
import { backupNames, type Manifest, PIECES, readManifest } from './manifest.js';
import { convertRows, FORMERLY_KEPT_TABLES, leastRows } from './older-backups.js';
import { faultOf, readPiece } from './piece.js';
import { type BackupStore, withStore } from './store.js';
import { KEPT_TABLES } from './tables.js';

const CHARACTERS_PER_INSERT = 16 * 2 ** 20;
const RESTORABLE_TABLES = [...KEPT_TABLES.map(({ table }) => table), ...FORMERLY_KEPT_TABLES];

export interface RestoreResult {
  readonly name: string;
  /** The backups from before a loss that were loaded with it. */
  readonly earlier: readonly string[];
  readonly rows: Readonly<Record<string, number>>;
}

async function loadPiece(db: Database, store: BackupStore, { table, file }: Manifest['pieces'][number]): Promise<void> {
  let body = '';
  try {
    for await (const line of createInterface({ input: await readPiece(store, file), crlfDelay: Infinity })) {
      body += `${line}\n`;
      if (body.length < CHARACTERS_PER_INSERT) continue;
      await db.insertText({ table, format: 'JSONEachRow', body });
      body = '';
    }
    await db.insertText({ table, format: 'JSONEachRow', body });
  } catch (error) {
    throw new Error(
      `Cannot restore ${file}: ${messageOf(error)}. Restore again before any run, or alerts may be repeated`,
      { cause: error },
    );
  }
}

/** Reads every piece, since half a backup is worse than none: events without their alert log would be announced again. */
async function checkPieces(store: BackupStore, name: string, manifest: Manifest): Promise<void> {
  const present = await store.list(PIECES);
  const refusal = (problem: string): Error =>
    new Error(`The backup ${name} ${problem}. Nothing was restored. Choose an earlier backup with --backup`);
  for (const { table, file, rows } of manifest.pieces) {
    if (!present.has(file)) throw refusal(`lacks ${file}`);
    if (!RESTORABLE_TABLES.includes(table)) throw refusal(`has ${file}, of no table that is backed up`);
    const fault = await faultOf(store, file, leastRows(manifest, rows));
    if (fault) throw refusal(`is damaged in ${file}: ${fault}`);
  }
}

/**
 * Loads the named backup, or else the newest together with those from before a loss that it does not replace. Rows keep
 * their versions, so it can be repeated, and undoes nothing newer.
 */
export function restore(services: Services, wanted?: string): Promise<RestoreResult> {
  const location = backupLocation(services);
  return withStore(location, async (store) => {
    const names = await backupNames(store);
    const name = wanted ?? names.at(-1);
    if (name === undefined || !names.includes(name))
      throw new Error(`${location} has no backup${wanted ? ` called ${wanted}` : ''}`);
    const { unrestored } = await readManifest(store, name);
    const earlier = wanted === undefined ? unrestored.filter((each) => names.includes(each)) : [];
    const manifests: Manifest[] = [];
    for (const each of [...earlier, name]) {
      const manifest = await readManifest(store, each);
      if (manifest.schema_version > schemaVersion())
        throw new DatabaseTooNew(`A newer oonipipe made the backup ${each}. Upgrade to restore it`);
      await checkPieces(store, each, manifest);
      manifests.push(manifest);
    }

    const rows: Record<string, number> = {};
    // Load in reverse, so that a snapshot's rows come before the rows that refer to it.
    for (const piece of manifests.flatMap(({ pieces }) => pieces.toReversed())) {
      await loadPiece(services.db, store, piece);
      rows[piece.table] = (rows[piece.table] ?? 0) + piece.rows;
    }
    await convertRows(services.db, manifests);
    // Naming a backup rejects the newer ones, so that no later restore brings them back.
    const settled = [...earlier, ...names.filter((each) => each >= name)];
    await services.db.insert(
      'ledger_restores',
      settled.map((each) => ({ name: each })),
    );
    return { name, earlier, rows };
  });
}
