// The rivals that need only the case's own votes.
import { maxBy, sumBy } from 'es-toolkit';
import { DETECTION } from '../../../../rules/detection.js';
import { traitsOf } from '../../../../rules/symptoms.js';
import { DAY, HOUR } from '../../../platform/time.js';
import { baselineOf } from '../baseline.js';
import { claimed, weigh } from '../cases.js';
import { binomial, mixture } from '../likelihood.js';
import { countFailed, failedVotesOf, gainOf, pastOf, type Sample, votesOf, without } from '../samples.js';
import type { Rival } from './rival.js';

const { togetherHours } = DETECTION.events;
const { margin } = DETECTION.rivals;
const { shares, priors } = DETECTION.block;
const [, , , PART] = shares;

/** Where this rival wins, the verdict is left to the scopes of those sites. */
export const FEWER_SITES = 'fewer sites';

/** The places were blocked all along, and their few good votes were leaks. */
export const thinPast: Rival = (found) => {
  if (found.kind === 'standing') return undefined;
  const capped = (sample: Sample): number => {
    const gain = gainOf(sample, found.share);
    return gain > 0 ? Math.min(gain, sample.borrowed ?? pastOf(sample)) : gain;
  };
  return { kind: 'suspected', scope: 'thin past', lead: weigh(found, capped).evidence };
};

/** An outside resolver fails, or filters, while the network's own works. */
export const outsideResolver: Rival = (found) => {
  const isOutside = ({ place, symptom, series, onset }: Sample): boolean => {
    const { probe_asn } = place.network;
    return (
      traitsOf(symptom).isDns === true &&
      series.every(({ resolver_asn }) => resolver_asn !== probe_asn && resolver_asn !== 0) &&
      place.series.some(({ resolver_asn, last_good }) => resolver_asn === probe_asn && last_good > onset - DAY)
    );
  };
  if (!found.members.some(isOutside)) return undefined;
  const samples = found.samples.filter((sample) => !isOutside(sample));
  return { kind: 'resolver_fault', scope: 'outside resolver', lead: margin + weigh({ ...found, samples }).evidence };
};

/** The failures are as old as the rules or the fingerprint that saw them, and the earlier votes could not show them. */
export const newRules: Rival = (found) => {
  const isBlind = ({ series }: Sample, visible_since: number): boolean =>
    series.every(({ last_good }) => last_good < visible_since);
  if (
    found.kind === 'standing' ||
    !found.members.some((each) => isBlind(each, failedVotesOf(each)[0]?.visible_since ?? 0))
  )
    return undefined;
  const samples = found.samples.map((sample) => without(sample, (vote) => isBlind(sample, vote.visible_since)));
  return { kind: 'rule_change', scope: 'new rules', lead: margin + Math.max(0, weigh({ ...found, samples }).evidence) };
};

/** The server is overloaded, so the test helper fails in many of the same measurements. */
export const helperFails: Rival = ({ members }, { cost, now }) => {
  // An onset is chosen to suit the block, so the helper's failures just before it count too.
  const votes = members.flatMap((each) => votesOf({ ...each, onset: each.onset - togetherHours * HOUR }));
  const down = votes.filter(({ outcome }) => outcome === 'down').length;
  if (down === 0) return undefined;
  const [{ place, series }] = members;
  const rates = series.map((each) => baselineOf(place, each, 'down', now));
  const counts = {
    failed: down,
    good: sumBy(members, countFailed),
    baseline: Math.max(DETECTION.baseline.unknownRate, ...rates),
  };
  const share = maxBy([...shares, PART / margin], (each) => binomial(counts, each)) ?? PART;
  const { evidence } = mixture([binomial(counts, share)], [1 / margin]);
  return { kind: 'site_down', scope: 'test helper', lead: cost + margin - evidence };
};

/** A set is less than it seems: some of the sites at a provider are blocked by name, or a list is one site and chance. */
export const fewerSites: Rival = (found, { cost }) => {
  if (found.scope.leastFamilies === 1) return undefined;
  const units = found.samples.map((sample) => claimed(found.kind, sample, gainOf(sample, shares[0])));
  const others = found.samples.filter(({ place }) => place.site.family !== found.members[0].place.site.family);
  const lead = found.scope.cause
    ? cost + found.evidence - mixture(units, priors.slice(0, -1)).evidence
    : weigh({ ...found, samples: others }).evidence;
  return { kind: 'suspected', scope: FEWER_SITES, lead };
};
