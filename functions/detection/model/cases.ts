import { flatten, maxBy, sumBy } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { compare, groupBy, setOf } from '../../platform/collections.js';
import { DAY, type Seconds, startOfHour } from '../../platform/time.js';
import { runOf } from './baseline.js';
import { hasWorked } from './country.js';
import { mixture } from './likelihood.js';
import { countFailed, firstFailureOf, gainOf, pastOf, type Sample, samplesOf, without } from './samples.js';
import type { Scope } from './scopes.js';

const { shares, priors, relatedCost, discount, memberOdds } = DETECTION.block;
const { runDays, priorVotes } = DETECTION.baseline;
const [TOTAL, NEARLY_ALL, , PART] = shares;

/** No block costs less. */
const LEAST_COST = relatedCost - discount;

/** The claim that a scope is blocked: since an onset, or since it was first measured. */
export interface Claim {
  readonly scope: Scope;
  readonly kind: 'blocking' | 'standing';
  readonly share: number;
  readonly samples: readonly Sample[];
}

/** A claim with its evidence against the baseline, and the places that it names. */
export interface Case extends Claim {
  readonly evidence: number;
  /** The strongest first. */
  readonly members: readonly [Sample, ...Sample[]];
  readonly onset: Seconds;
}

/** Only a place that was seen to work can show an onset, and only one that hardly was can have always been blocked. */
function isOfKind(sample: Sample, kind: Claim['kind']): boolean {
  return kind === 'blocking' ? pastOf(sample) > 0 : pastOf(sample) < relatedCost;
}

/** A sample's evidence for a claim, or for a rival that is to explain the same failures. */
export function claimed(kind: Claim['kind'], sample: Sample, gain: number): number {
  return gain > 0 && !isOfKind(sample, kind) ? Math.min(gain, sample.borrowed ?? 0) : gain;
}

/** The log-likelihood ratio of a claim. A rival scores the same scope with other samples, or another gain for each. */
export function weigh(
  { scope, kind, share, samples }: Claim,
  gain = (sample: Sample): number => gainOf(sample, share),
): { evidence: number; prior: number } {
  const units = samples.map((sample) => claimed(kind, sample, gain(sample)));
  return mixture(scope.cause ? [sumBy(units, Number)] : units, priors);
}

/** Where the scope's failures may have begun: the starts of its series' runs. None if they are too weak in all. */
function onsetsOf({ networks, input, symptom }: Scope, now: Seconds): Seconds[] {
  const runs: { time: Seconds; evidence: number }[] = [];
  let failures = 0;
  for (const places of networks)
    for (const place of places)
      for (const series of place.series) {
        const own = sumBy(series.votes, ({ outcome }) => Number(outcome !== 'ok' && outcome === (symptom ?? outcome)));
        if (own === 0 || (input ?? series.input) !== series.input) continue;
        failures += own;
        for (const share of [TOTAL, PART]) {
          const { start, evidence } = runOf(place, series, share, now);
          if (evidence > 0) runs.push({ time: series.votes[start]?.time ?? now, evidence });
        }
      }
  if (failures < 2 || sumBy(runs, ({ evidence }) => evidence) < LEAST_COST) return [];
  const times = [...groupBy(setOf(runs.map(({ time }) => time)), startOfHour).values()].map(([first]) => first);
  const step = Math.ceil(times.length / priorVotes);
  const strongest = runs.sort((a, b) => b.evidence - a.evidence || a.time - b.time).slice(0, 2);
  return setOf([...times.filter((_, index) => index % step === 0), ...strongest.map(({ time }) => time)]);
}

/** The places that take part, by the odds that their own votes and the rest of the scope give. */
function membersOf(claim: Claim, prior: number): Sample[] {
  const { scope, kind, share, samples } = claim;
  const least = scope.cause ? 0 : Math.max(0, memberOdds - Math.log(prior / (1 - prior)));
  return samples
    .map((sample) => ({ sample, gain: claimed(kind, sample, gainOf(sample, share)) }))
    .filter(({ sample, gain }) => gain > least && (kind === 'blocking' || countFailed(sample) > 1))
    .sort(
      ({ gain, sample: { place } }, other) =>
        other.gain - gain ||
        compare(place.site.target, other.sample.place.site.target) ||
        place.network.probe_asn - other.sample.place.network.probe_asn,
    )
    .map(({ sample }) => sample);
}

/** Networks may block a site by different methods, but partial failures of different kinds have different causes. */
function ofOneSymptom(samples: readonly Sample[]): readonly Sample[] {
  const failing = groupBy(
    samples.filter(({ failures }) => failures.length > 0),
    ({ symptom }) => symptom,
  );
  const symptom = maxBy(setOf(failing.keys()), (each) =>
    sumBy(failing.get(each) ?? [], (sample) => Math.max(0, gainOf(sample, PART))),
  );
  return samples.map((sample) => without(sample, ({ outcome }) => outcome !== symptom));
}

/** For each kind of claim total and partial, the onset and share that explain a scope's failures best. */
export function casesOf(scope: Scope, now: Seconds, { hasWaited = false } = {}): Case[] {
  // Failures that have waited are of places that never worked, so there is no onset to look for.
  const mayHaveOnset = !hasWaited && flatten(scope.networks).some(hasWorked);
  const tried = onsetsOf(scope, now)
    .slice(0, hasWaited ? 1 : undefined)
    .map((onset) => samplesOf(scope, onset, now));
  // Failures that lie weeks apart show one onset only if nothing has worked anywhere between them.
  const recent = tried.filter((samples) =>
    samples.every(({ onset, good }) => good === 0 || now - onset <= runDays * DAY),
  );
  const cases: Case[] = [];
  for (const kind of ['blocking', 'standing'] as const)
    for (const some of [[TOTAL], kind === 'standing' ? [NEARLY_ALL] : shares.slice(1)]) {
      // A site that was always slow, or always failed now and then, is not blocked.
      if (kind === 'standing' ? scope.failure !== 'blocked' : !mayHaveOnset) continue;
      const claims = (kind === 'standing' ? tried : recent)
        .map((samples) => (some[0] === TOTAL || scope.symptom ? samples : ofOneSymptom(samples)))
        .flatMap((samples) => some.map((share) => ({ scope, kind, share, samples })));
      const best = maxBy(
        claims.map((claim) => ({ claim, ...weigh(claim) })),
        ({ evidence }) => evidence,
      );
      if (!best || best.evidence < LEAST_COST) continue;
      const { claim } = best;
      const members = membersOf(claim, best.prior);
      const [first, ...others] = members;
      const families = new Set(members.map(({ place }) => place.site.family));
      if (!first || families.size < scope.leastFamilies || sumBy(claim.samples, countFailed) < 2) continue;
      const onset = members.reduce((time, member) => Math.min(time, firstFailureOf(member)), now);
      cases.push({ ...claim, evidence: best.evidence, members: [first, ...others], onset });
    }
  return cases;
}
