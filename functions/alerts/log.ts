import { takeVersion } from '../platform/database/database.js';
import type { AlertLogRow } from '../platform/rows/alerts.js';
import type { Services } from '../platform/services.js';
import type { Seconds } from '../platform/time.js';

export type NewEntry = Partial<Omit<AlertLogRow<Seconds>, 'logged_at' | 'sequence'>> & { readonly entry: string };

/** Appends to the alert log, in one insert. */
export async function append({ db, now }: Services, entries: readonly NewEntry[]): Promise<void> {
  if (entries.length === 0) return;
  const first = await takeVersion(db);
  const logged_at = new Date(now() * 1000).toISOString();
  await db.insert(
    'alert_log',
    entries.map((entry, index) => ({ ...entry, logged_at, sequence: first + index })),
  );
}
