import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FINGERPRINT_COLUMNS, LOCAL_PREFIX } from '../../rules/candidates.js';
import type { Database } from '../platform/database/database.js';
import { UsageError } from '../platform/errors.js';
import type { Fingerprint } from '../queries/candidates.js';
import { fingerprintTables, LAYERS, parseFingerprints } from './fingerprints.js';
import type { Content } from './revision.js';

// The overlay is the set of fingerprints whose names begin with `local.`. It is stored in each snapshot, and copied to the
// next.

/** Its rows, or the path of their file. */
export type Overlay = string | readonly Fingerprint[];

const isLocal = ({ name }: Fingerprint): boolean => name.startsWith(LOCAL_PREFIX);

async function readCurrent(db: Database): Promise<Fingerprint[]> {
  const selects = LAYERS.map((layer) => `SELECT ${FINGERPRINT_COLUMNS.join(', ')} FROM fingerprints_${layer}`);
  return db.query(`SELECT * FROM (${selects.join(' UNION ALL ')}) ORDER BY name`);
}

export async function readOverlay(db: Database): Promise<Fingerprint[]> {
  return (await readCurrent(db)).filter(isLocal);
}

/** A revision from upstream, with the current overlay. A row that the source itself has under a local name wins. */
export async function withOverlay(db: Database, content: Content): Promise<Content> {
  const given = content.tables.flatMap(({ rows }) => rows as Fingerprint[]);
  const names = new Set(given.map(({ name }) => name));
  const kept = (await readOverlay(db)).filter(({ name }) => !names.has(name));
  return { ...content, tables: fingerprintTables([...given, ...kept]) };
}

/** One file for both layers, or a folder with either of upstream's two. */
function filesOf(path: string): string[] {
  if (!existsSync(path)) throw new UsageError(`There is no file ${path}`);
  if (!statSync(path).isDirectory()) return [path];
  const files = LAYERS.map((layer) => join(path, `fingerprints_${layer}.csv`)).filter((file) => existsSync(file));
  if (files.length === 0) throw new UsageError(`${path} has no fingerprints_dns.csv or fingerprints_http.csv`);
  return files;
}

/** The rows of a file or folder that holds a whole overlay. */
function readOverlayFile(path: string): Fingerprint[] {
  return filesOf(path).flatMap((file) => parseFingerprints(file, readFileSync(file), { prefix: LOCAL_PREFIX }));
}

/** The present overlay and some more rows, which need no header. A row takes the place of one with its name. */
export async function overlayWith(db: Database, file: string, bytes: Uint8Array): Promise<Fingerprint[]> {
  const added = parseFingerprints(file, bytes, { prefix: LOCAL_PREFIX, columns: FINGERPRINT_COLUMNS });
  if (added.length === 0) throw new UsageError(`${file} holds no fingerprint`);
  const kept = (await readOverlay(db)).filter(({ name }) => !added.some((row) => row.name === name));
  return [...kept, ...added];
}

/** The current fingerprints, with other rows, or those at a path, in place of their overlay. */
export async function withNewOverlay(db: Database, overlay: Overlay): Promise<Content> {
  const local = typeof overlay === 'string' ? readOverlayFile(overlay) : overlay;
  const upstream = (await readCurrent(db)).filter((row) => !isLocal(row));
  return { tables: fingerprintTables([...upstream, ...local]), skipped: [] };
}
