import { DETECTION } from '../../../rules/detection.js';
import { greatest, groupBy, sumOf } from '../../platform/collections.js';
import { HOUR, MINUTE, type Seconds, startOfHour, stepsOf } from '../../platform/time.js';
import { countObservers, sessionOf, type Vote } from '../votes/vote.js';
import { failuresOf, type Reading, shareOf, tallyOf } from './baseline.js';
import { findRise, type Rise } from './rise.js';

const NEEDED = DETECTION.independence;
const SMOOTHING = DETECTION.baseline.smoothingHours * HOUR;

/** Votes that may all come from one device have the same source. One probe can run any number of sessions. */
export function sourceOf(vote: Vote, isUnanimous: boolean): string {
  if (vote.observer_kind === 'probe') return String(vote.observer);
  // Imported rows say nothing of their device. Where nobody contradicts them, each hour counts as another.
  return vote.observer_kind === 'measurement' && isUnanimous
    ? `${vote.device}/${startOfHour(vote.time)}`
    : `${vote.device}`;
}

/** One vote for each observer's hour. */
function sessionsIn(votes: readonly Vote[]): Vote[] {
  return [...groupBy(votes, sessionOf).values()].map(([first]) => first);
}

/** How many good sessions the past predicts for some hours, by the hour of the day, less one standard error. */
function expectedSessions(good: readonly Vote[], hours: readonly Seconds[]): number {
  const [first] = good;
  const [onset] = hours;
  if (!first || onset === undefined) return 0;
  const hourOfDay = (time: Seconds): number => Math.floor(time / HOUR) % 24;
  const sessions = groupBy(good, ({ time }) => hourOfDay(time));
  const exposure = groupBy(stepsOf({ from: first.time, to: onset }, HOUR), hourOfDay);
  const overall = good.length / Math.max(1, (onset - startOfHour(first.time)) / HOUR);
  const expected = sumOf(hours, (hour) => {
    const around = stepsOf({ from: hour - SMOOTHING, to: hour + SMOOTHING + HOUR }, HOUR).map(hourOfDay);
    const seen = sumOf(around, (each) => exposure.get(each)?.length ?? 0);
    return seen > 0 ? sumOf(around, (each) => sessions.get(each)?.length ?? 0) / seen : overall;
  });
  return expected * Math.max(0, 1 - 1 / Math.sqrt(good.length));
}

/** A block takes the place of good votes, while a broken probe only adds bad ones. The evidence for the first. */
function displacement(readings: readonly Reading[], { from, to }: { from: Seconds; to: Seconds }): number {
  const good = sessionsIn(readings.filter(({ failed }) => !failed).map(({ vote }) => vote));
  const hours = stepsOf({ from, to }, HOUR);
  const before = good.filter(({ time }) => time < from);
  const expected = (expectedSessions(before, hours) * (to - from)) / (hours.length * HOUR);
  const ok = good.length - before.length;
  const failed = sessionsIn(failuresOf(readings).filter(({ time }) => time >= from)).length;
  const share = Math.min(NEEDED.unanimous, shareOf({ ok, failed }));
  return expected * share + ok * Math.log(1 - share);
}

/**
 * Whether these votes, in order of time, are those of one probe that sends no id and runs on a timer. They are of one
 * kind of device, and never come close together, as those of people who do not know of each other often would.
 */
export function isOneTimer(votes: readonly Vote[]): boolean {
  const [first] = votes;
  if (!first || votes.some(({ observer_kind, device }) => observer_kind !== 'session' || device !== first.device))
    return false;
  const starts = [...groupBy(votes, ({ observer }) => observer).values()].map(([{ time }]) => time);
  const gaps = starts.slice(1).map((time, index) => time - (starts[index] ?? 0));
  const near = NEEDED.timerMinutes * MINUTE;
  // The chance that random arrivals at this rate leave no short gap is e to the power of minus this.
  const evidence = (gaps.length * gaps.length * near) / sumOf(gaps, Number);
  return evidence >= NEEDED.timerEvidence && gaps.every((gap) => gap >= near);
}

/**
 * Whether a rise is more than one probe, or one device that sends no id, could have caused.
 * `history` gives all the readings, up to `until`, of the series that fail in it.
 */
export function isIndependent(rise: Rise, history: readonly Reading[], until: Seconds): boolean {
  const failures = failuresOf(rise.readings);
  const onset = failures[0]?.time ?? until;
  if (countObservers(failures) < NEEDED.observers) return false;
  const isUnanimous = shareOf(tallyOf(rise.readings)) >= NEEDED.unanimous;
  const sources = groupBy(failures, (vote) => sourceOf(vote, isUnanimous));
  const [loudest, [sample] = []] = greatest(sources, ([, votes]) => votes.length) ?? [];
  // Its good votes stay in: devices that look alike may be many, and only one of them broken.
  const rest = rise.readings.filter(({ failed, vote }) => !failed || sourceOf(vote, isUnanimous) !== loudest);
  if (findRise(rest).evidence >= NEEDED.evidence) return true;
  if (!sample || sample.observer_kind === 'probe') return false;
  const there = history.filter(
    ({ vote, series }) =>
      series.probe_asn === sample.probe_asn && (sample.layer !== 'dns' || vote.resolver_asn === sample.resolver_asn),
  );
  // If it is the only source on its network, the good votes that are missing were its own.
  return (
    displacement(there, { from: onset, to: until }) >= NEEDED.displacement && !isOneTimer(there.map(({ vote }) => vote))
  );
}
