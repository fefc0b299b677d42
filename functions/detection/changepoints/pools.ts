import { DETECTION, isMost } from '../../../rules/detection.js';
import { groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { sessionOf } from '../votes/vote.js';
import type { Reading } from './baseline.js';

// Series that are made of others. Each keeps the rates of the series from which its votes come.

export function inOrder(readings: readonly Reading[]): Reading[] {
  return readings.toSorted((a, b) => a.vote.time - b.vote.time || a.vote.observer - b.vote.observer);
}

/** One reading for each observer's hour, for targets that one cause would strike together: a failure if half failed. */
export function oneEach(readings: readonly Reading[]): Reading[] {
  const sessions = groupBy(readings, ({ vote }) => sessionOf(vote));
  return inOrder(
    [...sessions.values()].map((own) => {
      const good = own.filter(({ failed }) => !failed);
      const agreeing = isMost(good.length, own.length) ? good : own.filter(({ failed }) => failed);
      return agreeing.reduce((best, reading) => (reading.rate < best.rate ? reading : best));
    }),
  );
}

/**
 * The failures that repeat another observer's on the same service, among its readings in order of time. Loss strikes
 * other sites each time, while a set of blocked sites fails again, however seldom each is tested.
 */
export function repeatsIn(readings: readonly Reading[]): Reading[] {
  return readings.filter(({ failed, vote, rate }, index) => {
    const before = readings[index - 1];
    if (!failed || !before?.failed || before.rate === 1 || rate === 1) return false;
    return before.vote.observer !== vote.observer && vote.time - before.vote.time <= DETECTION.rise.retestHours * HOUR;
  });
}

/** The series of retests: those that failed again, and the times at which others worked. All count as of one network. */
export function retestsOf(repeats: readonly Reading[], lapses: readonly Seconds[]): Reading[] {
  const [sample] = repeats;
  if (!sample) return [];
  const { probe_asn, resolver_asn } = sample.vote;
  const together = repeats.map((reading) => ({ ...reading, vote: { ...reading.vote, probe_asn, resolver_asn } }));
  const worked = lapses.map((time) => ({ ...sample, failed: false, vote: { ...sample.vote, time, observer: 0 } }));
  return inOrder([...together, ...worked]);
}
