import { DETECTION } from '../../rules/detection.js';
import { HOUR, MINUTE, type Seconds, startOfHour, stepsOf } from '../platform/time.js';
import { greatest, groupBy, sumOf } from './collections.js';
import { blockedOf, countObservers, shareOf, tallyOf, type Vote } from './vote.js';

const { observers, independentEvidence, displacementEvidence, timerMinutes, timerEvidence } = DETECTION.rise;
const UNANIMOUS = 0.9;

export interface Rise {
  /** The votes before the onset that are in no earlier episode. */
  readonly before: readonly Vote[];
  readonly during: readonly Vote[];
  /** What each vote of `during` added to the sum. */
  readonly gains: readonly number[];
  /** The end of the hour of the last vote. */
  readonly until: Seconds;
}

/** Votes that may all come from one device have the same source. One probe can run any number of sessions. */
function sourceOf({ of, observer, time }: Vote, isUnanimous: boolean): string {
  if (of.observer_kind === 'probe') return String(observer);
  // Imported rows say nothing of their device. Where nobody contradicts them, each hour counts as another.
  if (of.observer_kind === 'measurement' && isUnanimous) return `${of.probe_asn}/${startOfHour(time)}`;
  return of.device;
}

/** The share of some votes that the one most active device may have given. */
export function loudestShare(votes: readonly Vote[]): number {
  const sources = groupBy(votes, (vote) => sourceOf(vote, false));
  return (greatest(sources.values(), (own) => own.length)?.length ?? 0) / votes.length;
}

/** How many good votes the past predicts for some hours, by the hour of the day, less one standard error. */
function expectedOk(before: readonly Vote[], hours: readonly Seconds[]): number {
  const [first] = before;
  const [onset] = hours;
  if (!first || onset === undefined) return 0;
  const hourOfDay = (time: Seconds): number => Math.floor(time / HOUR) % 24;
  const good = before.filter((vote) => !vote.blocked);
  const votes = groupBy(good, (vote) => hourOfDay(vote.time));
  const exposure = groupBy(stepsOf({ from: first.time, to: onset }, HOUR), hourOfDay);
  const overall = good.length / Math.max(1, (onset - startOfHour(first.time)) / HOUR);
  const expected = sumOf(hours, (hour) => {
    const around = [23, 0, 1].map((shift) => (hourOfDay(hour) + shift) % 24);
    const seen = sumOf(around, (each) => exposure.get(each)?.length ?? 0);
    return seen > 0 ? sumOf(around, (each) => votes.get(each)?.length ?? 0) / seen : overall;
  });
  return expected * Math.max(0, 1 - 1 / Math.sqrt(good.length));
}

/** A block takes the place of good measurements, while a broken probe only adds bad ones. The evidence for the first. */
function displacement({ before, during, until }: Rise, probe_asn: number): number {
  const isOnNetwork = (vote: Vote): boolean => vote.of.probe_asn === probe_asn;
  const votes = during.filter(isOnNetwork);
  const onset = blockedOf(votes)[0]?.time ?? until;
  const hours = stepsOf({ from: onset, to: until }, HOUR);
  const ofFirstHour = (startOfHour(onset) + HOUR - onset) / HOUR;
  const expected = expectedOk(before.filter(isOnNetwork), hours) * (1 - (1 - ofFirstHour) / hours.length);
  const tally = tallyOf(votes.filter((vote) => vote.time >= onset));
  const share = Math.min(UNANIMOUS, shareOf(tally));
  return expected * share + tally.ok * Math.log(1 - share);
}

/**
 * Whether these votes, in order of time, are those of one probe that sends no id and runs on a timer. They are of one
 * kind of device, and never come close together, as those of people who do not know of each other often would.
 */
export function isOneTimer(votes: readonly Vote[]): boolean {
  const [first] = votes;
  if (!first || votes.some(({ of }) => of.observer_kind !== 'session' || of.device !== first.of.device)) return false;
  const starts = [...groupBy(votes, ({ observer }) => observer).values()].map(([{ time }]) => time);
  const gaps = starts.slice(1).map((time, index) => time - (starts[index] ?? 0));
  const near = timerMinutes * MINUTE;
  // The chance that random arrivals at this rate leave no short gap is e to the power of minus this.
  const evidence = (gaps.length * gaps.length * near) / sumOf(gaps, (gap) => gap);
  return evidence >= timerEvidence && gaps.every((gap) => gap >= near);
}

/** Whether a rise is more than one probe, or one device that sends no id, could have caused. */
export function isIndependent(rise: Rise): boolean {
  const { before, during, gains } = rise;
  if (countObservers(blockedOf(during)) < observers) return false;
  const isUnanimous = shareOf(tallyOf(during)) >= UNANIMOUS;
  const weighed = during.map((vote, index) => ({ vote, gain: gains[index] ?? 0 }));
  const sources = [...groupBy(weighed, ({ vote }) => sourceOf(vote, isUnanimous)).values()];
  const loudest = greatest(sources, (votes) => sumOf(votes, ({ gain }) => Math.max(0, gain))) ?? [];
  const [{ vote: sample } = { vote: undefined }] = loudest;
  if (!sample) return false;
  // Its good votes stay in: devices that look alike may be many, and only one of them broken.
  const rest = sumOf(gains, (gain) => gain) - sumOf(loudest, ({ gain }) => Math.max(0, gain));
  if (rest >= independentEvidence) return true;
  const { observer_kind, probe_asn } = sample.of;
  if (observer_kind === 'probe' || displacement(rise, probe_asn) < displacementEvidence) return false;
  // If it is the only source on its network, the good measurements that are missing were its own.
  return !isOneTimer(before.concat(during).filter(({ of }) => of.probe_asn === probe_asn));
}
