import { sql } from '../../platform/assets.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { digestOf } from '../../platform/digest.js';
import type { Seconds } from '../../platform/time.js';

/** Data files that ClickHouse no longer reads. It detaches those that it finds cut or corrupt when it starts. */
export interface DetachedParts {
  readonly tables: readonly string[];
  readonly count: number;
  readonly digest: string;
}

/** A run of `verify --repair`. */
export interface Repair {
  readonly time: Seconds;
  /** The digest of the parts that were detached then, if it checked every day. */
  readonly detached: string;
  /** A description of the missing rows. Empty if nothing was lost. */
  readonly losses: string;
}

export async function detachedParts(db: Database): Promise<DetachedParts> {
  const parts = await db.query<{ table: string }>(sql('verify/detached')).catch((error: { type?: string }) => {
    // The server may deny our user this table. The daily repair finds a loss without it.
    if (error.type === 'ACCESS_DENIED') return [];
    throw error;
  });
  return { tables: [...new Set(parts.map(({ table }) => table))], count: parts.length, digest: digestOf(parts) };
}

/** Newest first. */
export function readRepairs(db: Database): Promise<Repair[]> {
  return db.query(sql('verify/repairs'));
}

export async function recordRepair(db: Database, { detached, losses }: Omit<Repair, 'time'>): Promise<void> {
  await db.insert('ledger_repairs', [{ detached, losses, row_version: await takeVersion(db) }]);
}

/** The detached parts, unless a repair has already checked which rows were lost with them. */
export async function unexaminedParts(db: Database): Promise<DetachedParts | undefined> {
  const parts = await detachedParts(db);
  if (parts.count === 0) return undefined;
  return (await readRepairs(db)).some(({ detached }) => detached === parts.digest) ? undefined : parts;
}
