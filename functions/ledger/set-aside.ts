// A measurement is set aside if an operator excluded it or the quality check flagged it.
import { sql } from '../platform/assets.js';

/** Where excluded measurements are sought. `all` has those of any test, imported ones too. */
export type Among = 'all' | 'measurements' | 'obs_http_middlebox';

/** A subquery for the ids of the measurements that are excluded between the parameters `from` and `to`. */
export function excludedSql(among: Among, which = '1', during = '1'): string {
  const table = among === 'all' ? `(\n${sql('queries/uploaders')}\n)` : among;
  return sql('queries/set_aside', { table, which, during, covers: sql('queries/covers') });
}

/** The same for all that is set aside, which no figure counts. */
export function setAsideSql(during?: string, among: Among = 'all'): string {
  return `SELECT measurement_id FROM (\n${excludedSql(among, '1', during)}\n)\nUNION ALL\n${sql('queries/flagged')}`;
}

/** A condition on a table that has `measurement_id`. `during`, a condition on the start time, narrows the search. */
export const isCountedSql = (during?: string): string => `measurement_id NOT IN (\n${setAsideSql(during)}\n)`;
