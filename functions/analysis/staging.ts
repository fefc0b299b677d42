import { randomUUID } from 'node:crypto';
import { sql } from '../platform/assets.js';
import { type Database, type Params, queryOne, type StatementName } from '../platform/database/database.js';

/** The parameters by which the scoring statement finds its rows in `analysis_staging`, and checks that it sees all. */
export interface Staged {
  readonly attempt: string;
  readonly staged: number;
}

interface Staging {
  readonly statement: string;
  readonly params: Params;
  readonly name?: StatementName;
}

/** The partition of an attempt. There are only 256, since Keeper holds a node for each name that was ever used. */
function slotOf(attempt: string): number {
  return Number.parseInt(attempt.slice(0, 2), 16);
}

function countSlot(db: Database, attempt: string): Promise<{ own: number; others: number }> {
  return queryOne(db, sql('platform/staging_slot'), { attempt, slot: slotOf(attempt) });
}

/** Stages the endpoints of a batch, or finds those that an earlier attempt of the same name staged. */
export async function stage(db: Database, { statement, params, name }: Staging): Promise<Staged> {
  // The row version would not be unique: two overlapping calls may share it, and a failed statement leaves some rows behind.
  const fresh = randomUUID();
  const { note, written } = await db.execute(
    statement,
    { ...params, attempt: fresh },
    name && { ...name, note: fresh },
  );
  const attempt = note || fresh;
  return { attempt, staged: written ?? (await countSlot(db, attempt)).own };
}

/** Rows that share their slot with another attempt's are left to expire. */
export async function unstage(db: Database, { attempt }: Staged): Promise<void> {
  const { others } = await countSlot(db, attempt);
  if (others === 0) await db.command(`ALTER TABLE analysis_staging DROP PARTITION ${slotOf(attempt)}`);
}
