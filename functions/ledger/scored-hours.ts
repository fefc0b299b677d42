import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import type { Database } from '../platform/database/database.js';
import { type HourSelection, type IngestedHour, ingestedHours, isDropped } from './hours.js';
import { readTimeline } from './snapshots.js';
import { readSteps, spanOf, type StepRecord } from './steps.js';

export interface ScoredHour extends IngestedHour {
  /** `failed` means with the current inputs. The next run tries again. */
  readonly state: 'done' | 'stale' | 'failed';
  /** A digest of all the inputs: the hour's reads, its snapshot and the rule set. */
  readonly digest: string;
  /** The fingerprints that the hour is to be scored with. */
  readonly snapshot: string;
  /** Tier 2 holds the right rule matches, so at most the weights or the order of the rules have changed. */
  readonly hasRuleMatches: boolean;
  /** It would be stale, but its observations were dropped. It counts as done, and keeps its verdicts until it is read again. */
  readonly isFrozen: boolean;
}

function stateOf(hour: IngestedHour, snapshot: string, ruleSetId: string, record?: StepRecord): ScoredHour {
  const [conditionsId] = ruleSetId.split('-');
  const wasMatchedFrom = (reads: string): boolean =>
    record?.digest.startsWith(`${reads}/${snapshot}/${conditionsId}`) ?? false;
  // Only a finished hour is dropped, so its rule matches are there even if a later reweighing was interrupted.
  const hasAllRuleMatches = hour.dropped_reads > 0 && wasMatchedFrom(hour.digest);
  // A partly dropped hour gets a different digest, so that it becomes stale once it is complete again.
  const reads = hour.dropped_reads === 0 || hasAllRuleMatches ? hour.digest : `${hour.digest}-${hour.dropped_reads}`;
  const digest = `${reads}/${snapshot}/${ruleSetId}`;
  const hasRuleMatches = hasAllRuleMatches || (record?.status === 'done' && wasMatchedFrom(reads));
  const isFrozen = isDropped(hour) && record?.status === 'done' && !hasRuleMatches;
  const state = record?.digest === digest && record.status !== 'started' ? record.status : 'stale';
  return { ...hour, digest, snapshot, hasRuleMatches, isFrozen, state: isFrozen ? 'done' : state };
}

/** The state of tier 2 in each start hour that tier 1 has written to, newest first. */
export async function scoredHours(
  db: Database,
  selection: HourSelection = {},
  ruleSetId: string = RULE_SET_ID,
): Promise<ScoredHour[]> {
  const hours = await ingestedHours(db, selection);
  if (hours.length === 0) return [];
  const timeline = await readTimeline(db, 'fingerprints');
  const records = await readSteps(db, 'score', spanOf(hours.map(({ hour }) => hour)));
  return hours.map((each) => stateOf(each, timeline.at(each.hour), ruleSetId, records.get(each.hour)));
}
