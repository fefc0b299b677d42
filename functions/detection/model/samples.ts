import { flatten, maxBy, sumBy } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { type Failure, type Symptom, traitsOf } from '../../../rules/symptoms.js';
import { entryOf, groupBy, setOf } from '../../platform/collections.js';
import type { Seconds } from '../../platform/time.js';
import { baselineOf, rateIn } from './baseline.js';
import { isOpen } from './block.js';
import type { Network, Place, Series } from './country.js';
import { failureGain, goodGain } from './likelihood.js';
import type { Scope } from './scopes.js';
import { failureOf, isClear, type Outcome, type Vote } from './vote.js';

const { leastRate, priorVotes } = DETECTION.baseline;
const OTHER_SYMPTOM = 2 * DETECTION.rivals.margin;

/** The votes of one series since an onset that have some symptom. */
export interface Failures {
  readonly series: Series;
  readonly symptom: Symptom;
  readonly baseline: number;
  readonly votes: readonly Vote[];
}

/** The votes of a scope on one place since an onset. */
export interface Sample {
  readonly place: Place;
  readonly onset: Seconds;
  readonly symptom: Symptom;
  /** For a symptom in DNS, only the series of resolvers that show it. */
  readonly series: readonly Series[];
  readonly good: number;
  /** Those with its symptom come first. Others count only where the scope allows any, and for less. */
  readonly failures: readonly Failures[];
  /** What it may count for if it has no past of its own. */
  readonly borrowed?: number;
}

export function votesSince({ votes }: Series, onset: Seconds): Vote[] {
  return votes.slice(votes.findLastIndex(({ time }) => time < onset) + 1);
}

export const votesOf = ({ series, onset }: Sample): Vote[] => flatten(series.map((each) => votesSince(each, onset)));
export const failedVotesOf = ({ failures }: Sample): Vote[] => flatten(failures.map(({ votes }) => votes));
export const countFailed = ({ failures }: Sample): number => sumBy(failures, ({ votes }) => votes.length);

export function firstFailureOf({ failures }: Sample): Seconds {
  return failures.reduce((first, { votes }) => Math.min(first, votes[0]?.time ?? first), Infinity);
}

/** The commonest symptom on a network, and the resolvers that show it. In a tie, weather gives way. */
function methodOn(scope: Scope, places: readonly Place[], onset: Seconds): { symptom: Symptom; resolvers?: number[] } {
  if (scope.symptom && !traitsOf(scope.symptom).isDns) return { symptom: scope.symptom };
  const seen = new Map<Symptom, number[]>();
  for (const place of places)
    for (const { input, votes, resolver_asn } of place.series)
      for (const { time, outcome } of votes)
        if (
          outcome !== 'ok' &&
          time >= onset &&
          failureOf(outcome) === scope.failure &&
          (scope.input ?? input) === input
        )
          entryOf(seen, outcome as Symptom, () => []).push(resolver_asn);
  const rated = (each: Symptom): number => (seen.get(each)?.length ?? 0) - (traitsOf(each).isWeather ? 1 / 2 : 0);
  const [first = scope.failure === 'blocked' ? 'timeout' : scope.failure] = seen.keys();
  const symptom = scope.symptom ?? (seen.size > 1 ? maxBy(setOf(seen.keys()), rated) : undefined) ?? first;
  return { symptom, resolvers: traitsOf(symptom).isDns && setOf(seen.get(symptom) ?? []) };
}

/** The samples of a scope, one for each of its places that has a vote since the onset. */
export function samplesOf(scope: Scope, onset: Seconds, now: Seconds): Sample[] {
  const samples: Sample[] = [];
  for (const places of scope.networks) {
    const { symptom, resolvers } = methodOn(scope, places, onset);
    const isInScope = ({ resolver_asn, input }: Series): boolean =>
      (resolvers?.includes(resolver_asn) ?? true) && (scope.input ?? input) === input;
    for (const place of places) {
      const series = resolvers || scope.input ? place.series.filter(isInScope) : place.series;
      const failures: Failures[] = [];
      let good = 0;
      for (const each of series) {
        const { votes, last_good } = each;
        const before = good;
        let failed: Vote[] | undefined;
        for (let index = votes.length - 1; index >= 0 && (votes[index] as Vote).time >= onset; index--) {
          const vote = votes[index] as Vote;
          if (isClear(vote.outcome, scope.failure)) good++;
          else if (failureOf(vote.outcome) === scope.failure) (failed ??= []).unshift(vote);
        }
        // Its good votes since the onset may have become baseline already.
        if (good === before && last_good >= onset && symptom !== 'slow') good++;
        for (const [own, alike] of failed ? groupBy(failed, ({ outcome }) => outcome as Symptom) : []) {
          // The votes before the onset that are not in the tally yet are the past as well.
          const earlier = votes.filter(({ time, outcome }) => time < onset && outcome === own).length;
          const baseline = Math.max(baselineOf(place, each, own, now), earlier / (each.n + votes.length + priorVotes));
          const entry = { series: each, symptom: own, baseline, votes: alike };
          if (own === symptom) failures.unshift(entry);
          // A censor mostly keeps to one method on a network, so another symptom is taken for several times as usual.
          else if (!scope.symptom) failures.push({ ...entry, baseline: Math.min(1, baseline * OTHER_SYMPTOM) });
        }
      }
      if (failures[0]?.symptom !== symptom) failures.length = 0;
      if (good > 0 || failures.length > 0) samples.push({ place, onset, symptom, series, good, failures });
    }
  }
  return scope.leastFamilies === 1 && samples.every(({ good }) => good === 0) ? withBorrowedPast(samples) : samples;
}

/** If a service has worked in the country and now works nowhere, it probably did on each network that is new to it too. */
function withBorrowedPast(samples: readonly Sample[]): Sample[] {
  const mayBorrow = ({ site }: Place): boolean =>
    site.blocks.length === 0 || site.blocks.every((block) => block.kind !== 'standing' || !isOpen(block));
  const isNew = ({ series, onset }: Sample): boolean =>
    series.every(({ n, votes }) => n === 0 && (votes[0]?.time ?? onset) >= onset);
  if (!samples.some((sample) => pastOf(sample) > 0)) return [...samples];
  // Once for each network, since one that has always blocked the service has done so for all its names.
  const lent = new Set<Network>();
  return samples.map((sample) =>
    isNew(sample) && mayBorrow(sample.place) && lent.size < lent.add(sample.place.network).size
      ? { ...sample, borrowed: DETECTION.rivals.margin }
      : sample,
  );
}

/** The same sample without some failures. */
export function without(sample: Sample, isLeftOut: (vote: Vote, series: Series) => boolean): Sample {
  if (!sample.failures.some(({ votes, series }) => votes.some((vote) => isLeftOut(vote, series)))) return sample;
  const failures = sample.failures.map((each) => ({
    ...each,
    votes: each.votes.filter((vote) => !isLeftOut(vote, each.series)),
  }));
  return { ...sample, failures: failures.filter(({ votes }) => votes.length > 0) };
}

/** The evidence in a sample that a cause takes this share of its votes. */
export function gainOf({ good, failures }: Sample, share: number): number {
  let gain = good * goodGain(share);
  for (const { baseline, votes } of failures) gain += votes.length * failureGain(baseline, share);
  return gain;
}

/** The evidence in the votes before the onset that the place worked then, against its having always failed as it does now. */
export function pastOf(sample: Sample): number {
  const { series, onset, symptom } = sample;
  const failure: Failure = traitsOf(symptom).failure;
  let [good, failed] = [0, 0];
  for (const each of series) {
    good += each.n;
    for (const [outcome, count] of Object.entries(each.failed ?? {}) as [Outcome, number][]) {
      if (!isClear(outcome, failure)) good -= count;
      if (failureOf(outcome) === failure) failed += count;
    }
    for (const { time, outcome } of each.votes) {
      if (time >= onset) break;
      if (isClear(outcome, failure)) good++;
      else if (failureOf(outcome) === failure) failed++;
    }
  }
  const leak = Math.max(1 / priorVotes, sample.good / (sample.good + countFailed(sample) + 1));
  const share = good / (good + failed);
  return share > leak ? good * Math.log(share / leak) + (failed && failed * Math.log((1 - share) / (1 - leak))) : 0;
}

/** How often a sample's symptom shows with no block: in its own series, or on its site in the long run. */
export function noiseOf({ place, symptom, failures }: Sample): number {
  const own = failures.filter((each) => each.symptom === symptom);
  return Math.max(
    rateIn(place.site, symptom, 0),
    leastRate,
    ...own.map(({ series, baseline }) => rateIn(series, symptom, baseline)),
  );
}
