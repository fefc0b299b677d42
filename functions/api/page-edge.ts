// FINAL reads its whole range even for one page. So a list in order of time first guesses where its page ends.
import { sql } from '../platform/assets.js';
import { type Database, queryColumn } from '../platform/database/database.js';
import type { Seconds } from '../platform/time.js';
import type { Conditions } from './conditions.js';

/** The first column of the sort key of each table that is listed. */
const FIRST_KEYS = { analysis_web_measurement: 'toDate(measurement_start_time)', obs_web: 'measurement_start_time' };

export type ListedTable = keyof typeof FIRST_KEYS;

/** About when the row at some offset started. Undefined if the list is shorter. */
export async function timeAt(
  db: Database,
  table: ListedTable,
  where: Conditions,
  { isNewestFirst, offset }: { isNewestFirst: boolean; offset: number },
): Promise<Seconds | undefined> {
  const direction = isNewestFirst ? { order: 'DESC', up_to: '>=' } : { order: 'ASC', up_to: '<=' };
  const statement = sql('api/page_edge', { table, where: String(where), first_key: FIRST_KEYS[table], ...direction });
  return (await queryColumn<Seconds>(db, statement, { ...where.params, offset }))[0];
}
