import { sql } from '../platform/assets.js';
import { sees } from '../platform/database/visibility.js';

/** Which receipts name a measurement that has rows in each table. */
const NAMED = { measurements: '1', obs_web: 'n_web > 0', obs_web_ctrl: 'n_control > 0' };

/**
 * A condition that makes a statement wait until its replica shows these tables' rows for every measurement that was
 * read into some hours. `inHours` selects the hours. The parameters `hours` and `receipts` come from `ingestedHours`.
 */
export function seesTierOne(tables: readonly (keyof typeof NAMED)[], inHours: string): string {
  const whole = tables.map(
    (table) =>
      `uniqExactIf(measurement_id, ${NAMED[table]}) <= (SELECT uniqExact(measurement_id) FROM ${table} WHERE ${inHours} AND row_version > 1)`,
  );
  const receipts = sql('ledger/tier_1_seen', { tables: whole.join(' AND '), in_hours: inHours });
  return sees('has_all AND receipts >= {receipts:UInt64}', receipts);
}
