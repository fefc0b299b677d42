import { DAY, type Seconds } from '../platform/time.js';
import { backupNames, dayOf, manifestIfReadable, MANIFESTS, nameAt, PIECES } from './manifest.js';
import type { BackupStore } from './store.js';

/** Within this time every backup is kept. */
const RECENT = 2 * DAY;

export interface Expiry {
  readonly now: Seconds;
  readonly days: number;
  /** Backups from before a loss, which stay until they are restored. */
  readonly unrestored: readonly string[];
}

/** The expired ones among these backups, which are given oldest first. The newest never expires. */
export function expiredOf(names: readonly string[], { now, days, unrestored }: Expiry): string[] {
  return names.filter((name, index) => {
    const next = names[index + 1];
    if (next === undefined || unrestored.includes(name) || !/^\d{8}T[\d.]+Z$/.test(name)) return false;
    return name < nameAt(now - days * DAY) || (name < nameAt(now - RECENT) && dayOf(next) === dayOf(name));
  });
}

/** Removes expired backups, and then the pieces that no other needs. It returns the number of backups. */
export async function expireBackups(store: BackupStore, expiry: Expiry): Promise<number> {
  const expired = expiredOf(await backupNames(store), expiry);
  if (expired.length === 0) return 0;
  for (const name of expired) await store.remove(`${MANIFESTS}/${name}.json`);

  const unneeded = new Set([...(await store.list(PIECES)).keys()].filter((file) => file.endsWith('.jsonl.gz')));
  for (const name of await backupNames(store)) {
    const manifest = await manifestIfReadable(store, name);
    // This backup may be of a newer release and need any piece, so all stay until it has expired too.
    if (!manifest) return expired.length;
    for (const { file } of manifest.pieces) unneeded.delete(file);
  }
  for (const file of unneeded) await store.remove(file);
  return expired.length;
}
