import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import type { Database } from '../platform/database/database.js';
import { type HourSelection, type IngestedHour, ingestedHours, isDropped } from './hours.js';
import { readTimeline } from './snapshots.js';
import { readSteps, spanOf, type StepRecord } from './steps.js';

export interface ScoredHour extends IngestedHour {
  /** `failed`: with these very inputs. The next run tries again. */
  readonly state: 'done' | 'stale' | 'failed';
  /** Of all the inputs: the hour's reads, its snapshot and the rule set. */
  readonly digest: string;
  /** The fingerprints that the hour is to be scored with. */
  readonly snapshot: string;
  /** Tier 2 holds the right findings, so at most the weights or the order of the rules have changed. */
  readonly hasFindings: boolean;
  /** It would be stale, but its observations were dropped. It counts as done, and keeps its verdicts until it is read again. */
  readonly isFrozen: boolean;
}

function stateOf(hour: IngestedHour, snapshot: string, ruleSetId: string, record?: StepRecord): ScoredHour {
  const [conditionsId] = ruleSetId.split('-');
  const isFoundFrom = (reads: string): boolean =>
    record?.digest.startsWith(`${reads}/${snapshot}/${conditionsId}`) ?? false;
  // An hour is dropped only when it is done, so these findings are there even if a reweighing of them has stopped.
  const hasWholeFindings = hour.dropped_reads > 0 && isFoundFrom(hour.digest);
  // Scoring what is left of an hour gets a digest of its own, so that the hour is stale when it is whole again.
  const reads = hour.dropped_reads === 0 || hasWholeFindings ? hour.digest : `${hour.digest}-${hour.dropped_reads}`;
  const digest = `${reads}/${snapshot}/${ruleSetId}`;
  const hasFindings = hasWholeFindings || (record?.status === 'done' && isFoundFrom(reads));
  const isFrozen = isDropped(hour) && record?.status === 'done' && !hasFindings;
  const state = record?.digest === digest && record.status !== 'started' ? record.status : 'stale';
  return { ...hour, digest, snapshot, hasFindings, isFrozen, state: isFrozen ? 'done' : state };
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
