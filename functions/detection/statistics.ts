import { DETECTION } from '../../rules/detection.js';
import { count, type Tally, tallyAt, type Vote } from './vote.js';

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

/** The tallies of a run of votes, which can grow without being counted again. */
export class Stretch {
  readonly networks = new Map<number, Tally>();
  /** The observers that saw a block, up to as many as any decision needs. */
  readonly witnesses = new Set<number>();
  readonly all: Tally = { ok: 0, blocked: 0 };
  private readonly strata = new Map<number, Tally>();
  private dnsFailures = 0;

  constructor(votes: readonly Vote[] = []) {
    for (const vote of votes) this.add(vote);
  }

  get length(): number {
    return this.all.ok + this.all.blocked;
  }

  /** The resolver matters only to DNS. */
  get isDns(): boolean {
    return this.dnsFailures * 3 > this.all.blocked;
  }

  /** What to compare within. */
  groups(byResolver: boolean): ReadonlyMap<number, Tally> {
    return byResolver ? this.strata : this.networks;
  }

  add({ of, blocked, observer }: Vote): void {
    count(this.all, blocked);
    count(tallyAt(this.networks, of.probe_asn), blocked);
    count(tallyAt(this.strata, of.stratum), blocked);
    if (of.layer === 'dns') this.dnsFailures++;
    if (blocked && this.witnesses.size < DETECTION.rise.observers) this.witnesses.add(observer);
  }
}

/** By how many standard deviations `more` is more blocked than `less`, like with like: the Mantel-Haenszel test. */
export function contrast(more: Stretch, less: Stretch): number {
  const others = less.groups(more.isDns);
  let excess = 0;
  let variance = 0;
  for (const [key, own] of more.groups(more.isDns)) {
    const rest = others.get(key);
    if (!rest) continue;
    const [size, restSize] = [own.ok + own.blocked, rest.ok + rest.blocked];
    const all = size + restSize;
    const blocked = own.blocked + rest.blocked;
    excess += own.blocked - (size * blocked) / all;
    variance += (size * restSize * blocked * (all - blocked)) / (all * all * (all - 1));
  }
  return variance > 0 ? excess / Math.sqrt(variance) : 0;
}
