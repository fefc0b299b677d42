import { compareVerdicts, type VerdictChange } from '../functions/analysis/changes.js';
import { ruleSetOf } from '../functions/analysis/rule-set.js';
import { scoreHours } from '../functions/analysis/score.js';
import { type ScoredHour, scoredHours } from '../functions/ledger/scored-hours.js';
import { pinSnapshot, readTimeline } from '../functions/ledger/snapshots.js';
import { isTheWriter, LEFT_TO_THE_STACK } from '../functions/ledger/writer.js';
import { UsageError } from '../functions/platform/errors.js';
import type { Services } from '../functions/platform/services.js';
import { startOfHour, type TimeRange } from '../functions/platform/time.js';
import { changesBy, type TriedChanges } from '../functions/queries/events-changes.js';
import { type EventLabel, readMarkLabels } from '../functions/queries/labels.js';
import { stageOverlay } from '../functions/reference/update.js';
import { closeWindow } from '../functions/scheduling/close-window.js';
import type { Registry } from '../rules/rule.js';
import { noteLaterDays, withNextRun } from './detect.js';
import { runDetection } from './local/pipeline.js';
import { counted, note } from './terminal.js';
import { onTrial } from './trial.js';

export interface RescoreRequest {
  /** A range of start times, widened to whole hours. */
  readonly range: TimeRange;
  readonly registry: Registry;
  /** Whether to use today's fingerprints in place of each hour's own. */
  readonly currentFingerprints: boolean;
  /** For a dry run: a file of local fingerprints, to try with today's others. Default: none. */
  readonly overlay?: string;
  /** Default: the reviewers' marks. */
  readonly labels?: readonly EventLabel[];
}

export interface RescoreResult extends TriedChanges {
  readonly rule_set: string;
  readonly hours: number;
  /** Those of the hours that can be rescored from tier 2 alone. */
  readonly from_tier_2: number;
  /** Hours of tier 2 and days of tier 4. */
  readonly failed: number;
  /** Only a dry run compares verdicts. */
  readonly changes?: readonly VerdictChange[];
}

function hoursOf({ range }: RescoreRequest): { starts: TimeRange } {
  return { starts: { from: startOfHour(range.from), to: range.to } };
}

async function currentSnapshot({ db }: Services): Promise<string> {
  const { current } = await readTimeline(db, 'fingerprints');
  if (!current) throw new UsageError('No fingerprints are loaded. Run `oonipipe reference update` first');
  return current;
}

/** Pins the hours to other fingerprints if that is asked for, and says which of them cannot be scored again. */
export async function prepareRescore(services: Services, request: RescoreRequest): Promise<void> {
  const { db } = services;
  const staged = request.overlay === undefined ? undefined : await stageOverlay(db, request.overlay);
  if (staged ?? request.currentFingerprints) {
    const hours = (await scoredHours(db, hoursOf(request))).map(({ hour }) => hour);
    const snapshotId = staged?.snapshot_id ?? (await currentSnapshot(services));
    await pinSnapshot(db, { set: 'fingerprints', hours, snapshotId });
  }
  const frozen = (await scoredHours(db, hoursOf(request))).filter(({ isFrozen }) => isFrozen).length;
  if (frozen > 0)
    note(
      `Verdicts stay as they are in ${counted(frozen, 'hour')} whose observations were dropped. --reingest of \`run\` or \`backfill\` loads them again.`,
    );
}

async function scoreAndDetect(services: Services, request: RescoreRequest): Promise<[RescoreResult, ScoredHour[]]> {
  const { db } = services;
  const ruleSet = ruleSetOf(request.registry);
  await prepareRescore(services, request);
  const stale = (await scoredHours(db, hoursOf(request), ruleSet.id)).filter(({ state }) => state !== 'done');
  const result = await changesBy(db, request.labels ?? (await readMarkLabels(db)), async () => {
    const { hours, failed } = await scoreHours(services, hoursOf(request), ruleSet);
    const state = await runDetection(services, { range: request.range });
    closeWindow({ ...state, detect: { ...state.detect, failed: 0 } });
    const from_tier_2 = stale.filter(({ hasRuleMatches }) => hasRuleMatches).length;
    return { rule_set: ruleSet.id, hours, from_tier_2, failed: failed + state.detect.failed };
  });
  if (!(await isTheWriter(services))) note(`${LEFT_TO_THE_STACK}.`);
  await noteLaterDays(services, request.range);
  return [result, stale];
}

/** Scores the stale hours of a range, then detects its days. The next run announces whatever events changed. */
export async function rescore(services: Services, request: RescoreRequest): Promise<RescoreResult> {
  const [result] = await scoreAndDetect(services, request);
  return result;
}

/** What `rescore` would do to the verdicts and the events. */
export function tryRescore(services: Services, request: RescoreRequest): Promise<RescoreResult> {
  return onTrial(services, async (trial, database) => {
    const labels = request.labels ?? (await readMarkLabels(trial.db));
    return withNextRun(trial, request.range, labels, async () => {
      const [result, hours] = await scoreAndDetect(trial, { ...request, labels });
      return { ...result, changes: await compareVerdicts(services.db, database, hours) };
    });
  });
}
