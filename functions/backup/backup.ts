import { Readable } from 'node:stream';
import { sumBy } from 'es-toolkit';
import { sql } from '../platform/assets.js';
import { schemaVersion } from '../platform/database/migrate.js';
import { digestOf } from '../platform/digest.js';
import { UsageError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { expireBackups } from './expire.js';
import { lastBackup, unrestoredBefore } from './lineage.js';
import { dayOf, type Manifest, MANIFESTS, nameAt, PIECES } from './manifest.js';
import { faultOf, writePiece } from './piece.js';
import { withStore } from './store.js';
import { KEPT_TABLES } from './tables.js';

export interface BackupResult {
  readonly name: string;
  readonly rows: number;
  readonly pieces: number;
  /** The pieces that were written now. The others were reused from earlier backups. */
  readonly pieces_written: number;
  /** Those of the written pieces that replaced damaged ones. */
  readonly pieces_mended: number;
  /** Earlier backups that were removed. */
  readonly expired: number;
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

/** Copies what cannot be rebuilt. A piece is named by its content, so an intact existing one is not written again. */
export function backUp(services: Services, { isScheduled = false } = {}): Promise<BackupResult> {
  const { db, config, now, signal, logger } = services;
  return withStore(backupLocation(services), async (store) => {
    const [present, last] = [await store.list(PIECES), await lastBackup(store)];
    // A piece that the last backup verified is not read again while its seal (the ETag, in S3) is the same.
    const trusted = new Map(last?.pieces.map(({ file, seal }) => [file, seal]));
    const manifest: Manifest = {
      format: 1,
      schema_version: schemaVersion(),
      rows_are_exact: true,
      unrestored: [],
      pieces: [],
    };
    const written: string[] = [];

    async function isWhole(file: string, rows: number): Promise<boolean> {
      if (!present.has(file)) return false;
      if (present.get(file) !== undefined && present.get(file) === trusted.get(file)) return true;
      const fault = await faultOf(store, file, rows);
      if (fault) logger.warn('A piece of the backup was damaged', { file, fault });
      return !fault;
    }

    async function areWhole(pieces: Manifest['pieces']): Promise<boolean> {
      for (const { file, rows } of pieces) if (!(await isWhole(file, rows))) return false;
      return true;
    }

    const today = isScheduled && last && dayOf(last.name) === dayOf(nameAt(now())) ? last : undefined;
    for (const { table, isDaily, ...cut } of KEPT_TABLES) {
      const earlier = isDaily ? today?.pieces.filter((each) => each.table === table) : undefined;
      if (earlier && (await areWhole(earlier))) {
        manifest.pieces.push(...earlier.map((each) => ({ ...each, seal: present.get(each.file) })));
        continue;
      }
      const { piece = "''", where = '1', digest = 'sum(cityHash64(toString(tuple(*))))' } = cut;
      const fragments = { table, piece, where, digest };
      for (const { piece_name: name, piece_rows: rows, piece_digest: content } of await db.query<Piece>(
        sql('backup/pieces', fragments),
      )) {
        signal.throwIfAborted();
        const file = `${PIECES}/${table}.${digestOf([manifest.schema_version, name, rows, content])}.jsonl.gz`;
        if (await isWhole(file, rows)) {
          manifest.pieces.push({ table, file, rows, seal: present.get(file) });
          continue;
        }
        const lines = await db.raw(sql('backup/export', fragments), 'JSONEachRow', { name });
        // It gets no seal, so the next backup reads it back.
        manifest.pieces.push({ table, file, rows: await writePiece(store, file, lines) });
        written.push(file);
      }
    }
    manifest.unrestored = await unrestoredBefore(db, manifest, last);
    if (manifest.unrestored.length > 0)
      logger.warn('Earlier backups hold what this database lacks', { backups: manifest.unrestored });
    const finished_at = Math.floor(now());
    const name = nameAt(now());
    // Record the name first, so that after a crash the next backup does not mistake this one for another database's.
    await db.insert('ledger_backups', [{ name }]);
    await store.write(`${MANIFESTS}/${name}.json`, Readable.from([Buffer.from(JSON.stringify(manifest, null, 1))]));
    const rows = sumBy(manifest.pieces, (piece) => piece.rows);
    await db.insert('ledger_backups', [{ name, finished_at, n_rows: rows }]);
    return {
      name,
      rows,
      pieces: manifest.pieces.length,
      pieces_written: written.length,
      pieces_mended: written.filter((file) => present.has(file)).length,
      expired: await expireBackups(store, {
        now: now(),
        days: config.retention.backup_days,
        unrestored: manifest.unrestored,
      }),
    };
  });
}
