import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { sumOf } from '../../platform/collections.js';
import { countObservers, type Failure, isClear, type Vote } from '../votes/vote.js';
import { logLikelihood, type Tally, total } from './baseline.js';

const FALL = DETECTION.fall;
const END_OF_STANDING = DETECTION.standing.end;
const { usualNoise } = DETECTION.baseline;

/** The latest votes under a block, taken as its end. */
export interface Fall {
  readonly evidence: number;
  readonly threshold: number;
  /** Those of the block's own symptom before it. */
  readonly failures: readonly Vote[];
  readonly good: readonly Vote[];
}

/** The logarithm of the chance of some votes under a block of any share. */
function underBlock(tally: Tally): number {
  const logs = FALL.shares.map(({ share, prior }) => Math.log(prior) + logLikelihood(tally, share));
  const top = Math.max(...logs);
  return top + Math.log(sumOf(logs, (log) => Math.exp(log - top)));
}

/** The evidence that a block spared the second votes, against one that covers both, and is then perhaps a partial one. */
export function evidenceOfPause(blocked: Tally, spared: Tally): number {
  return underBlock(blocked) + logLikelihood(spared, usualNoise) - underBlock(total([blocked, spared]));
}

/** The likeliest end among the votes that a block has reached, in order of time. */
export function findFall(
  votes: readonly Vote[],
  { failure, symptom, kind }: { readonly failure: Failure; readonly symptom: string; readonly kind?: EventKind },
): Fall | undefined {
  const isOwn = (vote: Vote): boolean => vote.vote === failure && vote.symptom === symptom;
  const before = { ok: 0, failed: 0 };
  for (const vote of votes) {
    if (isClear(vote, failure)) before.ok++;
    else if (vote.vote === failure) before.failed++;
  }
  const after = { ok: 0, own: 0, other: 0 };
  let best = { evidence: 0, threshold: 0, index: -1 };
  for (const [index, vote] of [...votes.entries()].reverse()) {
    if (!isClear(vote, failure)) {
      // While the test helpers are down, a failure cannot be judged. Leaving those out would leave only the good votes.
      if (isOwn(vote) || vote.vote === 'unknown') after.own++;
      else after.other++;
      if (vote.vote === failure) before.failed--;
      continue;
    }
    before.ok--;
    after.ok++;
    const since = { ok: after.ok, failed: after.own };
    const evidence = evidenceOfPause(before, since) - after.other * FALL.otherSymptomCost;
    if (evidence > best.evidence)
      best = { evidence, threshold: FALL.evidence + Math.log(1 + before.ok + before.failed), index };
  }
  if (best.index < 0) return undefined;
  const failed = votes.slice(0, best.index).filter(({ vote }) => vote === failure);
  const own = failed.filter(isOwn);
  // A censor may have changed its method. Then the later failures are too many to be chance.
  const changed = failed.length - 1 - failed.findLastIndex(isOwn) > DETECTION.members.chanceFailures;
  const pages = kind === 'standing' && failed.length >= END_OF_STANDING.votes;
  return {
    evidence: best.evidence,
    threshold: best.threshold + (pages ? END_OF_STANDING.moreEvidence : 0),
    failures: changed || own.length === 0 ? failed : own,
    good: votes.slice(best.index).filter((vote) => isClear(vote, failure)),
  };
}

export function isDeclared({ evidence, threshold, good }: Fall): boolean {
  return evidence >= threshold && countObservers(good) >= FALL.observers;
}
