import type { Database } from '../platform/database/database.js';
import { type HourSelection, type IngestedHour, ingestedHours } from './hours.js';
import { type RuleSet, ruleSetOf } from './rule-set.js';
import { readTimeline } from './snapshots.js';
import { readSteps, spanOf } from './steps.js';

export interface ScoredHour extends IngestedHour {
  /** `failed`: with these very inputs. The next run tries again. */
  readonly state: 'done' | 'stale' | 'failed';
  /** Of all the inputs: the hour's reads, its snapshot and the rule set. */
  readonly digest: string;
  /** The fingerprints that the hour is to be scored with. */
  readonly snapshot: string;
  /** Tier 2 holds the right findings, so at most the weights or the order of the rules have changed. */
  readonly hasFindings: boolean;
}

/** The state of tier 2 in each start hour that tier 1 has written to, newest first. */
export async function scoredHours(
  db: Database,
  selection: HourSelection = {},
  ruleSet: RuleSet = ruleSetOf(),
): Promise<ScoredHour[]> {
  const hours = await ingestedHours(db, selection);
  if (hours.length === 0) return [];
  const timeline = await readTimeline(db, 'fingerprints');
  const records = await readSteps(db, 'score', spanOf(hours.map(({ hour }) => hour)));
  return hours.map(({ hour, digest: reads, ...counts }) => {
    const snapshot = timeline.at(hour);
    const digest = `${reads}/${snapshot}/${ruleSet.id}`;
    const record = records.get(hour);
    const state = record?.digest === digest && record.status !== 'started' ? record.status : 'stale';
    const hasFindings =
      record?.status === 'done' && record.digest.startsWith(`${reads}/${snapshot}/${ruleSet.conditionsId}`);
    return { hour, ...counts, digest, snapshot, state, hasFindings };
  });
}
