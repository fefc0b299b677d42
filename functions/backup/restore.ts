import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { json } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { parseOrExplain } from '../platform/config.js';
import type { Database } from '../platform/database/database.js';
import { DatabaseTooNew, schemaVersion } from '../platform/database/migrate.js';
import { messageOf } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { backupLocation } from './backup.js';
import { type Manifest, MANIFESTS, manifestSchema, PIECES } from './manifest.js';
import { type BackupStore, withStore } from './store.js';
import { KEPT_TABLES } from './tables.js';

const CHARACTERS_PER_INSERT = 16 * 2 ** 20;

export interface RestoreResult {
  readonly name: string;
  readonly rows: Readonly<Record<string, number>>;
}

async function loadPiece(db: Database, store: BackupStore, { table, file }: Manifest['pieces'][number]): Promise<void> {
  let body = '';
  try {
    // An error reaches the loop through the last stream.
    for await (const line of createInterface({
      input: pipeline(await store.read(file), createGunzip(), () => undefined),
      crlfDelay: Infinity,
    })) {
      body += `${line}\n`;
      if (body.length < CHARACTERS_PER_INSERT) continue;
      await db.insertText({ table, format: 'JSONEachRow', body });
      body = '';
    }
    await db.insertText({ table, format: 'JSONEachRow', body });
  } catch (error) {
    throw new Error(`Cannot restore ${file}: ${messageOf(error)}`, { cause: error });
  }
}

/** Loads the named backup, or the newest. Rows keep their versions, so it can be repeated, and undoes nothing newer. */
export function restore(services: Services, wanted?: string): Promise<RestoreResult> {
  const location = backupLocation(services);
  return withStore(location, async (store) => {
    const names = (await store.list(MANIFESTS)).map((file) => file.slice(MANIFESTS.length + 1, -'.json'.length)).sort();
    const name = wanted ?? names.at(-1);
    if (name === undefined || !names.includes(name))
      throw new Error(`${location} has no backup${wanted ? ` called ${wanted}` : ''}`);
    const manifest = parseOrExplain(
      manifestSchema,
      await json(await store.read(`${MANIFESTS}/${name}.json`)),
      `The manifest of ${name}`,
    );
    if (manifest.schema_version > schemaVersion())
      throw new DatabaseTooNew(`A newer oonipipe made the backup ${name}. Upgrade to restore it`);
    const present = new Set(await store.list(PIECES));
    const bad = manifest.pieces.find(
      ({ table, file }) => !present.has(file) || !KEPT_TABLES.some((kept) => kept.table === table),
    );
    if (bad)
      throw new Error(
        `The backup ${name} lacks ${bad.file}, or it belongs to no table that is backed up. Nothing was restored`,
      );

    const rows: Record<string, number> = {};
    // In reverse, so that what names a snapshot comes after the snapshot's rows.
    for (const piece of manifest.pieces.toReversed()) {
      await loadPiece(services.db, store, piece);
      rows[piece.table] = (rows[piece.table] ?? 0) + piece.rows;
    }
    return { name, rows };
  });
}
