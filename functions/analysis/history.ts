import { LAYERS } from '../../rules/rule.js';
import { IN_HOURS } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import type { Database, Params, StatementName } from '../platform/database/database.js';

const TOP_RULES = LAYERS.map((layer) => `top_${layer}_rule_id`).join(', ');

const FRAGMENTS = {
  in_hours: IN_HOURS,
  columns: [
    'measurement_start_time, measurement_id, measurement_uid, target, probe_cc, probe_asn',
    'verdict, mechanism, rule_set, fingerprints_snapshot',
    ...LAYERS.map((layer) => `top_${layer}_rule_id, ${layer}_blocked`),
  ].join(', '),
  /** A row with the same result under another rule set or snapshot counts as unchanged. */
  said: `sipHash128(measurement_id, target, verdict, mechanism, ${TOP_RULES})`,
};

/** Copies the verdicts of these hours before they are scored. The returned function then saves those that changed. */
export async function setVerdictsAside(db: Database, hours: Params, name: StatementName): Promise<() => Promise<void>> {
  await db.command(sql('analysis/set_aside_verdicts', FRAGMENTS), hours, name);
  return async () => {
    // Most hours are scored for the first time, and have nothing to compare.
    const copied = await db.query(`SELECT 1 FROM analysis_replaced WHERE ${IN_HOURS} LIMIT 1`, hours);
    if (copied.length > 0) await db.command(sql('analysis/keep_history', FRAGMENTS), hours);
  };
}
