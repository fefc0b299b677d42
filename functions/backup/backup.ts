import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { sql } from '../platform/assets.js';
import { schemaVersion } from '../platform/database/migrate.js';
import { digestOf } from '../platform/digest.js';
import { UsageError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { type Manifest, MANIFESTS, PIECES } from './manifest.js';
import { withStore } from './store.js';
import { KEPT_TABLES } from './tables.js';

export interface BackupResult {
  readonly name: string;
  readonly rows: number;
  readonly pieces: number;
  /** The others were there from earlier backups. */
  readonly pieces_written: number;
}

interface Piece {
  readonly piece_name: string;
  readonly piece_rows: number;
  readonly piece_digest: string;
}

export function backupLocation({ config }: Services): string {
  if (config.backup.location === undefined)
    throw new UsageError('Name a folder or s3://bucket/prefix, or set backup.location');
  return config.backup.location;
}

/** Copies what cannot be rebuilt. A piece is named by its content, so an unchanged one is never written again. */
export function backUp(services: Services): Promise<BackupResult> {
  const { db, now, signal } = services;
  return withStore(backupLocation(services), async (store) => {
    const present = new Set(await store.list(PIECES));
    const manifest: Manifest = { format: 1, schema_version: schemaVersion(), pieces: [] };
    for (const { table, piece = "''", where = '1', digest = 'sum(cityHash64(toString(tuple(*))))' } of KEPT_TABLES) {
      const fragments = { table, piece, where, digest };
      for (const { piece_name: name, piece_rows: rows, piece_digest: content } of await db.query<Piece>(
        sql('backup/pieces', fragments),
      )) {
        const file = `${PIECES}/${table}.${digestOf([manifest.schema_version, name, rows, content])}.jsonl.gz`;
        manifest.pieces.push({ table, file, rows });
        if (present.has(file)) continue;
        signal.throwIfAborted();
        // An error reaches the store through the last stream.
        await store.write(
          file,
          pipeline(
            Readable.from(await db.raw(sql('backup/export', fragments), 'JSONEachRow', { name })),
            createGzip(),
            () => undefined,
          ),
        );
      }
    }
    const finished_at = Math.floor(now());
    const name = new Date(now() * 1000).toISOString().replace(/[-:]/g, '');
    await store.write(`${MANIFESTS}/${name}.json`, Readable.from([Buffer.from(JSON.stringify(manifest, null, 1))]));
    const rows = manifest.pieces.reduce((sum, piece) => sum + piece.rows, 0);
    await db.insert('ledger_backups', [{ name, finished_at, n_rows: rows }]);
    return {
      name,
      rows,
      pieces: manifest.pieces.length,
      pieces_written: manifest.pieces.filter(({ file }) => !present.has(file)).length,
    };
  });
}
