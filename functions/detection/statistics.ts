import { groupBy } from './collections.js';
import { blockedOf, type Tally, tallyOf, type Vote } from './vote.js';

/** How often a site that nobody blocks is taken to look blocked, where nothing better is known. */
export const USUAL_NOISE = 0.04;

/** The rates at which a series may look blocked, each with how likely it is before any vote is seen. */
const LEVELS = [
  { rate: 0.012, prior: 0.45 },
  { rate: 0.03, prior: 0.25 },
  { rate: 0.06, prior: 0.12 },
  { rate: 0.11, prior: 0.04 },
  { rate: 0.2, prior: 0.02 },
  { rate: 0.33, prior: 0.02 },
  { rate: 0.5, prior: 0.015 },
  { rate: 0.72, prior: 0.015 },
  { rate: 0.97, prior: 0.07 },
];

/** Tallies are halved at this size, so that a baseline follows a slow drift. */
export const MEMORY = 512;

const predictions = new Float64Array(MEMORY * MEMORY);

export function logLikelihood({ ok, blocked }: Tally, rate: number): number {
  return blocked * Math.log(rate) + ok * Math.log(1 - rate);
}

/** The logarithm of the sum of numbers that are given as logarithms. */
export function logSum(logs: readonly number[]): number {
  const top = Math.max(...logs);
  return top + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - top), 0));
}

/**
 * The chance that the next vote is blocked, if nothing has changed. It rises with each blocked vote, the faster the
 * shorter the history, so a short baseline can give only so much evidence of a change. Both counts are below MEMORY.
 */
export function predictedRate(ok: number, blocked: number): number {
  const known = predictions[ok * MEMORY + blocked];
  if (known) return known;
  const weights = LEVELS.map(({ rate, prior }) => Math.log(prior) + logLikelihood({ ok, blocked }, rate));
  const weighted = LEVELS.map(({ rate }, index) => Math.log(rate) + (weights[index] ?? 0));
  return (predictions[ok * MEMORY + blocked] = Math.exp(logSum(weighted) - logSum(weights)));
}

/** The evidence that a tally comes from one rate and not from another. */
export function evidenceFor(tally: Tally, rate: number, otherRate: number): number {
  return logLikelihood(tally, rate) - logLikelihood(tally, otherRate);
}

/** What to compare within, for this blocking: the resolver matters only to DNS. */
export function stratumKeyFor(votes: readonly Vote[]): (vote: Vote) => number {
  const blocked = blockedOf(votes);
  const isDns = blocked.filter((vote) => vote.of.layer === 'dns').length * 3 > blocked.length;
  return (vote) => (isDns ? vote.of.stratum : vote.of.probe_asn);
}

/** By how many standard deviations `more` is more blocked than `less`, like with like: the Mantel-Haenszel test. */
export function contrast(more: readonly Vote[], less: readonly Vote[]): number {
  const keyOf = stratumKeyFor(more);
  const others = groupBy(less, keyOf);
  let excess = 0;
  let variance = 0;
  for (const [key, votes] of groupBy(more, keyOf)) {
    const rest = others.get(key);
    if (!rest) continue;
    const all = votes.length + rest.length;
    const own = tallyOf(votes).blocked;
    const blocked = own + tallyOf(rest).blocked;
    excess += own - (votes.length * blocked) / all;
    variance += (votes.length * rest.length * blocked * (all - blocked)) / (all * all * (all - 1));
  }
  return variance > 0 ? excess / Math.sqrt(variance) : 0;
}
