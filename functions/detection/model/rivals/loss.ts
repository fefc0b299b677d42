import { sumBy } from 'es-toolkit';
import { DETECTION } from '../../../../rules/detection.js';
import { type Symptom, traitsOf } from '../../../../rules/symptoms.js';
import { entryOf, groupBy, setOf } from '../../../platform/collections.js';
import { type Seconds, startOfHour } from '../../../platform/time.js';
import { baselineOf } from '../baseline.js';
import { claimed } from '../cases.js';
import type { Network } from '../country.js';
import { binomial } from '../likelihood.js';
import { countFailed, gainOf, type Sample } from '../samples.js';
import { isClear } from '../vote.js';
import type { Counts, LossCounts, NetworkCounts, Rival } from './rival.js';

const { lossServices } = DETECTION.rivals;
const [TOTAL] = DETECTION.block.shares;

function countNetwork(network: Network, symptom: Symptom, now: Seconds): NetworkCounts {
  const hours = new Map<number, Map<Seconds, LossCounts>>();
  const measured = new Map<string, Seconds>();
  const { failure } = traitsOf(symptom);
  for (const place of network.recent)
    for (const series of place.series) {
      const baseline = baselineOf(place, series, symptom, now);
      const own = entryOf(hours, series.resolver_asn, () => new Map<Seconds, LossCounts>());
      for (const { time, outcome } of series.votes) {
        if (outcome !== symptom && !isClear(outcome, failure)) continue;
        const counts = entryOf(own, startOfHour(time), () => ({ failed: 0, good: 0, expected: 0 }));
        counts[outcome === symptom ? 'failed' : 'good']++;
        counts.expected += baseline;
      }
      const { family } = place.site;
      measured.set(family, Math.max(measured.get(family) ?? 0, series.votes.at(-1)?.time ?? 0));
    }
  return {
    hours: [...hours].flatMap(([resolver_asn, own]) =>
      [...own].map(([hour, counts]) => ({ hour, resolver_asn, ...counts })),
    ),
    measured: [...measured.values()].sort((a, b) => b - a),
  };
}

/** The share of votes that are lost beyond the baseline. */
function shareLost({ failed, good }: Counts, baseline: number): number {
  return Math.min(TOTAL, Math.max(0, (failed / (failed + good || 1) - baseline) / (1 - baseline)));
}

/** The network loses connections to all sites alike. The sites outside the scope say how many. */
export const networkLoss: Rival = (found, context) => {
  const { losses, now } = context;
  const lossCost = context.thresholds.loss_cost;
  let score = 0;
  const named = new Set(found.members.map(({ place }) => place.network));
  for (const [network, samples] of groupBy(found.samples, ({ place }: Sample) => place.network)) {
    if (!named.has(network)) continue;
    const [{ symptom, onset }] = samples;
    const { hours, measured } = entryOf(losses, `${network.probe_asn} ${symptom}`, () =>
      countNetwork(network, symptom, now),
    );
    if ((measured[lossServices - 1] ?? 0) < startOfHour(onset)) continue;
    const resolvers =
      traitsOf(symptom).isDns && setOf(samples.flatMap(({ series }) => series.map((each) => each.resolver_asn)));
    const since = hours.filter(
      ({ hour, resolver_asn }) => hour >= startOfHour(onset) && (resolvers?.includes(resolver_asn) ?? true),
    );
    const [failed, good] = [sumBy(since, (each) => each.failed), sumBy(since, (each) => each.good)];
    const baseline = Math.min(TOTAL, sumBy(since, ({ expected }) => expected) / (failed + good));
    const own = { failed: sumBy(samples, countFailed), good: sumBy(samples, (each) => each.good) };
    // A list holds every site. What is left beside it came earlier in the hour of its onset.
    const isAll = samples.length >= network.recent.size || (found.scope.leastFamilies > 1 && !found.scope.cause);
    const beside = (all: number, inside: number): number => (isAll ? 0 : Math.max(0, all - inside));
    const rest = { failed: beside(failed, own.failed), good: beside(good, own.good), baseline };
    const all = { failed: rest.failed + own.failed, good: rest.good + own.good };
    // A gateway may answer for every site, but no fault forges some answers at random.
    const share = traitsOf(symptom).isArtefact ? TOTAL : shareLost(all, baseline);
    const together =
      sumBy(samples, (sample) => claimed(found.kind, sample, gainOf(sample, share))) + binomial(rest, share) - lossCost;
    const gain = together - Math.max(0, binomial(rest, shareLost(rest, baseline)) - lossCost);
    score += Math.max(0, gain);
  }
  if (score === 0) return undefined;
  return { kind: 'network_fault', scope: 'all sites', lead: found.evidence - score };
};
