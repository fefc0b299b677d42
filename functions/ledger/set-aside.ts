// A measurement is set aside if an operator excluded it or the quality check flagged it.
import { sql } from '../platform/assets.js';

/** Where excluded measurements are sought. `all` has those of any test, imported ones too. */
export type Among = 'all' | 'measurements' | 'obs_http_middlebox';

interface Selection {
  /** The table in which excluded measurements are looked up. Default: all of them. */
  readonly among?: Among;
  /** A condition on `exclusions`. Default: all that are in force. */
  readonly which?: string;
  /** A condition on the start time, which narrows the search. */
  readonly during?: string | undefined;
}

/** A subquery for the ids of the measurements that are excluded between the parameters `from` and `to`. */
export function excludedSql({ among = 'all', which = '1', during = '1' }: Selection): string {
  const table = among === 'all' ? `(\n${sql('ledger/uploaders')}\n)` : among;
  return sql('ledger/set_aside', { table, which, during, covers: sql('ledger/covers') });
}

/** The same for all that is set aside, excluded or flagged, which no figure counts. */
export function setAsideSql(selection: Selection = {}): string {
  return `SELECT measurement_id FROM (\n${excludedSql(selection)}\n)\nUNION ALL\n${sql('ledger/flagged')}`;
}

/** A condition on a table that has `measurement_id`. */
export const isCountedSql = (during?: string): string => `measurement_id NOT IN (\n${setAsideSql({ during })}\n)`;
