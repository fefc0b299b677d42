import { DETECTION } from '../../../rules/detection.js';
import { entryOf, greatest } from '../../platform/collections.js';
import { DAY, type Seconds, startOfHour } from '../../platform/time.js';
import type { Reading } from './baseline.js';

const RISE = DETECTION.rise;

/** The latest votes of a series, taken as a change. */
export interface Rise {
  readonly evidence: number;
  /** From the first failure on, and only of the networks that take part. */
  readonly readings: readonly Reading[];
}

const NO_RISE: Rise = { evidence: 0, readings: [] };

/** The evidence that a country needs for a change, by its votes in a month. */
export function thresholdFor(votes: number): number {
  return Math.max(RISE.leastEvidence, Math.log(votes) + RISE.evidenceOverVotes);
}

/** What a failure says for a block of a further share of observers. */
export function gainOf(rate: number, share: number): number {
  return Math.log(1 + (share * (1 - rate)) / rate);
}

const LOSSES = RISE.shares.map(({ share }) => Math.log(1 - share));

/** The evidence of one network or resolver, for each share, as votes are added from the latest back. */
class Part {
  evidence = 0;
  private readonly sums = RISE.shares.map(({ cost }) => -cost);
  private symptom = '';

  add({ failed, rate, vote }: Reading): void {
    const cost = failed && this.symptom !== '' && this.symptom !== vote.symptom ? RISE.otherSymptomCost : 0;
    if (failed) this.symptom = vote.symptom;
    this.evidence = -Infinity;
    for (const [index, { share }] of RISE.shares.entries()) {
      const sum = (this.sums[index] ?? 0) + (failed ? gainOf(rate, share) - cost : (LOSSES[index] ?? 0));
      this.sums[index] = sum;
      this.evidence = Math.max(this.evidence, sum);
    }
  }

  /** What it adds to a pool, in which it may or may not take part. */
  get pooled(): number {
    const { networkShare } = RISE;
    const top = Math.max(0, this.evidence);
    return top + Math.log((1 - networkShare) * Math.exp(-top) + networkShare * Math.exp(this.evidence - top));
  }
}

/** One observer can repeat itself for ever, so only so many of its failures count. */
function repeatLimit(): (reading: Reading) => boolean {
  const observers = new Map<number, Map<Seconds, number>>();
  return ({ vote }) => {
    const hours = entryOf(observers, vote.observer, () => new Map<Seconds, number>());
    const failures = hours.get(startOfHour(vote.time));
    if (failures === undefined ? hours.size >= RISE.hoursPerObserver : failures >= RISE.failuresPerHour) return false;
    hours.set(startOfHour(vote.time), (failures ?? 0) + 1);
    return true;
  };
}

/** Tries each failure as the onset: of one part alone, and of the parts pooled. */
function bestRise<Key>(readings: readonly Reading[], partOf: (reading: Reading) => Key): Rise {
  const parts = new Map<Key, Part>();
  const counts = repeatLimit();
  const earliest = (readings.at(-1)?.vote.time ?? 0) - RISE.mostDays * DAY;
  let pooled = 0;
  let best = { evidence: 0, index: readings.length, parts: [] as Key[] };
  for (let index = readings.length - 1; index >= Math.max(0, readings.length - RISE.mostVotes); index--) {
    const reading = readings[index];
    if (!reading || reading.vote.time < earliest) break;
    if (reading.failed && !counts(reading)) continue;
    const key = partOf(reading);
    const part = entryOf(parts, key, () => new Part());
    pooled -= part.pooled;
    part.add(reading);
    pooled += part.pooled;
    if (!reading.failed || Math.max(pooled, part.evidence) <= best.evidence) continue;
    const taking =
      pooled > part.evidence ? [...parts].filter(([, each]) => each.evidence > 0).map(([own]) => own) : [key];
    best = { evidence: Math.max(pooled, part.evidence), index, parts: taking };
  }
  return {
    evidence: best.evidence,
    readings: readings.slice(best.index).filter((reading) => best.parts.includes(partOf(reading))),
  };
}

const byNetwork = ({ vote }: Reading): number => vote.probe_asn;
const byResolver = ({ vote }: Reading): string => `${vote.probe_asn}/${vote.resolver_asn}`;

/**
 * The strongest change with which some readings, in order of time, end: a CUSUM that is read from its latest vote back.
 * Networks are pooled as a mixture, so one that does not block costs little. For DNS, resolvers are too.
 */
export function findRise(readings: readonly Reading[]): Rise {
  const latest = readings.findLast(({ failed }) => failed);
  if (!latest) return NO_RISE;
  const rises = [bestRise(readings, byNetwork)];
  if (latest.vote.layer === 'dns') {
    const lookups = readings.filter(({ failed, vote }) => !failed || vote.layer === 'dns');
    rises.push(bestRise(lookups, byResolver));
  }
  return greatest(rises, ({ evidence }) => evidence) ?? NO_RISE;
}
