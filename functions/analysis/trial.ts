import { LAYERS, type Registry } from '../../rules/rule.js';
import { surveyHours } from '../ledger/hours.js';
import { IN_HOURS, ruleSetOf } from '../ledger/rule-set.js';
import type { ScoredHour } from '../ledger/scored-hours.js';
import { hourParams } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { type Database, queryOne, takeVersion } from '../platform/database/database.js';
import type { TimeRange } from '../platform/time.js';
import { batchesOf, sweep, writeScores } from './score-batch.js';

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

/** The real database, which a trial only reads, and a migrated, empty one on the same server. */
export interface TrialDatabases {
  readonly live: Database;
  readonly scratch: Database;
}

const COMPARED_COLUMNS = `measurement_start_time, measurement_id, measurement_uid, target, toString(probe_cc) AS country, verdict,
  [${LAYERS.map((layer) => `(concat('${layer}.', toString(top_${layer}_rule_id)), toInt8(${layer}_class))`).join(', ')}] AS layers`;

async function tableIn(db: Database, table = 'analysis_web_measurement'): Promise<string> {
  const { name } = await queryOne<{ name: string }>(db, 'SELECT currentDatabase() AS name');
  return `${name}.${table}`;
}

/** Gives the scratch database what detection reads of tier 2 in a range of start times. */
export async function copyTierTwo({ live, scratch }: TrialDatabases, range: TimeRange): Promise<void> {
  await live.command(
    `INSERT INTO ${await tableIn(scratch)} SELECT * FROM analysis_web_measurement FINAL
     WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}`,
    { ...range },
  );
  for (const table of ['faulty_measurements', 'exclusions'])
    await live.command(`INSERT INTO ${await tableIn(scratch, table)} SELECT * FROM ${table} FINAL`);
  await surveyHours(scratch, range);
}

/** Scores hours into the scratch database, and returns the verdicts that differ, the commonest change first. */
export async function scoreOnTrial(
  { live, scratch }: TrialDatabases,
  hours: readonly ScoredHour[],
  registry: Registry,
): Promise<VerdictChange[]> {
  const trial = await tableIn(scratch);
  const ruleSet = ruleSetOf(registry, trial);
  const version = await takeVersion(live);
  const changes = new Map<string, VerdictChange>();
  // Verdicts whose observations were dropped would seem to go, though a real scoring keeps them.
  for (const batch of batchesOf(hours.filter((hour) => hour.dropped_reads === 0 || hour.hasFindings))) {
    const starts = batch.map(({ hour }) => hour);
    await (await writeScores(live, batch, { ruleSet, version })).tidy();
    await sweep(scratch, starts, version);
    await surveyHours(scratch, starts);
    const statement = sql('analysis/changes', { columns: COMPARED_COLUMNS, in_hours: IN_HOURS, trial });
    for (const change of await live.query<VerdictChange>(statement, { ...hourParams(starts), version })) {
      const { measurements, witness, ...kind } = change;
      const key = JSON.stringify(kind);
      changes.set(key, { ...change, measurements: measurements + (changes.get(key)?.measurements ?? 0), witness });
    }
  }
  return [...changes]
    .sort(([a, x], [b, y]) => y.measurements - x.measurements || (a < b ? -1 : 1))
    .map(([, change]) => change);
}
