import { DETECTION } from '../../../rules/detection.js';
import { entryOf, sumOf } from '../../platform/collections.js';
import { type Failure, isClear, type Series, type Vote } from '../votes/vote.js';

const { levels, memory } = DETECTION.baseline;

export interface Tally {
  ok: number;
  failed: number;
}

/** A vote beside what the past of its series predicted. */
export interface Reading {
  readonly vote: Vote;
  readonly series: Series;
  readonly failed: boolean;
  /** For a failure, the chance of its symptom if nothing had changed. It is 1 where the target has never worked. */
  readonly rate: number;
}

export function shareOf({ ok, failed }: Tally): number {
  return failed === 0 ? 0 : failed / (ok + failed);
}

export function tallyOf(readings: readonly Pick<Reading, 'failed'>[]): Tally {
  const failed = sumOf(readings, (reading) => +reading.failed);
  return { ok: readings.length - failed, failed };
}

export function total(tallies: readonly Tally[]): Tally {
  return { ok: sumOf(tallies, ({ ok }) => ok), failed: sumOf(tallies, ({ failed }) => failed) };
}

export function failuresOf(readings: readonly Reading[]): Vote[] {
  return readings.filter(({ failed }) => failed).map(({ vote }) => vote);
}

/** A probe on which nothing works says nothing of one site, so its votes count only where there are no other failures. */
export function withoutCutOff(readings: readonly Reading[]): readonly Reading[] {
  const others = readings.filter(({ vote }) => !vote.is_cut_off);
  return others.some(({ failed }) => failed) ? others : readings;
}

export function logLikelihood({ ok, failed }: Tally, rate: number): number {
  return failed * Math.log(rate) + ok * Math.log(1 - rate);
}

/** The evidence that a tally comes from one rate and not from another. */
export function evidenceFor(tally: Tally, rate: number, otherRate: number): number {
  return logLikelihood(tally, rate) - logLikelihood(tally, otherRate);
}

const predictions = new Map<number, number>();

/**
 * The chance that the next vote fails, if nothing has changed. It rises with each failure, the faster the shorter the
 * history, so a short past can give only so much evidence of a change.
 */
function predictedRate(tally: Tally): number {
  return entryOf(predictions, tally.ok * memory + tally.failed, () => {
    const logs = levels.map(({ rate, prior }) => Math.log(prior) + logLikelihood(tally, rate));
    const top = Math.max(...logs);
    const weights = logs.map((log) => Math.exp(log - top));
    return sumOf(levels.entries(), ([index, { rate }]) => rate * (weights[index] ?? 0)) / sumOf(weights, Number);
  });
}

/** What one network, or one of its resolvers, has shown of a target. */
class Past {
  private ok = 0;
  private readonly symptoms = new Map<string, number>();

  rateOf(symptom: string): number {
    return this.ok === 0 ? 1 : predictedRate({ ok: this.ok, failed: this.symptoms.get(symptom) ?? 0 });
  }

  learn(symptom?: string): void {
    const count = symptom === undefined ? ++this.ok : (this.symptoms.get(symptom) ?? 0) + 1;
    if (symptom !== undefined) this.symptoms.set(symptom, count);
    if (count < memory - 1) return;
    this.ok >>= 1;
    for (const [each, times] of this.symptoms) this.symptoms.set(each, (times + 1) >> 1);
  }
}

/**
 * Weighs each vote against those before it. DNS is learnt for each resolver, so that a change in their mix is no
 * change, and the later layers for the whole network. Votes that `isBlock` accepts are neither weighed nor learnt from.
 */
export function readingsOf(series: Series, failure: Failure, isBlock: (vote: Vote) => boolean): Reading[] {
  const network = new Past();
  const resolvers = new Map<number, Past>();
  const readings: Reading[] = [];
  for (const vote of series.votes) {
    const failed = vote.vote === failure;
    if ((!failed && !isClear(vote, failure)) || isBlock(vote)) continue;
    const resolver = entryOf(resolvers, vote.resolver_asn, () => new Past());
    const past = vote.layer === 'dns' ? resolver : network;
    readings.push({ vote, series, failed, rate: failed ? past.rateOf(vote.symptom) : 0 });
    for (const each of failed ? [past] : [network, resolver]) each.learn(failed ? vote.symptom : undefined);
  }
  return readings;
}
