import { type CellVerdict, cellVerdict, type Tally } from '../../rules/verdicts.js';
import { isCountedSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { HOUR, type Seconds, startOfHour } from '../platform/time.js';

export interface CellKey {
  readonly target: string;
  readonly probe_cc: string;
  readonly probe_asn: number;
  /** Any moment of the hour. */
  readonly time: Seconds;
}

/** The verdict of a target on a network in an hour, over all resolvers. */
export async function readCellVerdict(
  db: Database,
  { target, probe_cc, probe_asn, time }: CellKey,
): Promise<CellVerdict> {
  const from = startOfHour(time);
  return cellVerdict(
    await db.query<Tally>(sql('analysis/cell', { is_counted: isCountedSql() }), {
      target,
      probe_cc,
      probe_asn,
      from,
      to: from + HOUR,
    }),
  );
}
