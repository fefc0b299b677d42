import { LAYERS } from '../../rules/rule.js';
import type { ScoredHour } from '../ledger/scored-hours.js';
import { hourParams, IN_HOURS } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { batchesOf } from './score-batch.js';

/** Tier-2 rows of one country whose verdict changes in the same way. An empty verdict is a row that is not there. */
export interface VerdictChange {
  readonly probe_cc: string;
  /** As `layer.id`. */
  readonly rule_before: string;
  readonly rule_after: string;
  readonly verdict_before: string;
  readonly verdict_after: string;
  readonly measurements: number;
  readonly witness: string;
}

const COMPARED_COLUMNS = `measurement_start_time, measurement_id, measurement_uid, target, toString(probe_cc) AS country, verdict,
  [${LAYERS.map((layer) => `(concat('${layer}.', toString(top_${layer}_rule_id)), toInt8(${layer}_class))`).join(', ')}] AS layers`;

/** How the verdicts of some hours differ in the database named `trial`, the commonest change first. */
export async function compareVerdicts(
  db: Database,
  trial: string,
  hours: readonly ScoredHour[],
): Promise<VerdictChange[]> {
  const statement = sql('analysis/changes', { columns: COMPARED_COLUMNS, in_hours: IN_HOURS, trial });
  const changes = new Map<string, VerdictChange>();
  for (const batch of batchesOf(hours))
    for (const change of await db.query<VerdictChange>(statement, hourParams(batch.map(({ hour }) => hour)))) {
      const { measurements, witness, ...kind } = change;
      const key = JSON.stringify(kind);
      changes.set(key, { ...change, measurements: measurements + (changes.get(key)?.measurements ?? 0), witness });
    }
  return [...changes]
    .sort(([a, x], [b, y]) => y.measurements - x.measurements || (a < b ? -1 : 1))
    .map(([, change]) => change);
}
