import { DETECTION, isMost } from '../../../rules/detection.js';
import { tallyOf } from '../changepoints/baseline.js';
import { countBlockpages, type Vote } from '../votes/vote.js';
import { type Case, failsAlike, type Support } from './case.js';

/** Hypothesis: the failures began with new rules or fingerprints, under which the site has not been seen to work. */
export function ruleChange({ before, failures, share, hasOnset }: Case): Support {
  const isByFingerprint = isMost(countBlockpages(failures), failures.length);
  const judgeOf = (vote: Vote): string => `${vote.rules_id}/${isByFingerprint ? vote.fingerprints_id : ''}`;
  const judges = new Set(failures.map(judgeOf));
  const alike = before.filter(({ vote }) => judges.has(judgeOf(vote)));
  const hasWorked = failsAlike(tallyOf(alike), share) <= DETECTION.explanations.rules.workedUnderNewRules;
  return hasOnset && alike.length < before.length && !hasWorked ? 'finding' : undefined;
}
