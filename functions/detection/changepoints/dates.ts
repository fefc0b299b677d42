import { DETECTION } from '../../../rules/detection.js';
import { greatest, groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { endOfHour, type Vote } from '../votes/vote.js';
import type { Reading } from './baseline.js';
import { gainOf } from './rise.js';

const DATES = DETECTION.dates;
const { usualNoise } = DETECTION.baseline;
const [GAP, LONG_GAP] = [DATES.gapHours * HOUR, DATES.longGapHours * HOUR];

export function commonestSymptom(failures: readonly Vote[]): string {
  // Of two that are as common, the later is more likely to be the block's.
  const symptoms = groupBy(failures.toReversed(), ({ symptom }) => symptom);
  return greatest(symptoms, ([, votes]) => votes.length)?.[0] ?? '';
}

/**
 * The readings from the likeliest onset on. A sum that looks for partial blocks drags chance failures from days before
 * into a complete one, so the onset is found again, at the share that explains the readings best.
 */
export function fromOnset(readings: readonly Reading[]): Reading[] {
  const onsets = DATES.shares.map(({ share, cost }) => {
    let sum = -cost;
    let best = { sum: -Infinity, index: 0 };
    for (const [index, { failed }] of [...readings.entries()].reverse()) {
      sum += failed ? gainOf(usualNoise, share) : Math.log(1 - share);
      if (failed && sum > best.sum + DATES.margin) best = { sum, index };
    }
    return best;
  });
  return readings.slice(greatest(onsets, ({ sum }) => sum)?.index);
}

/** The hour of an onset, from the first failure and the last good vote before it. */
export function onsetBetween(lastGood: Seconds | undefined, firstFailure: Seconds): Seconds {
  const hour = startOfHour(firstFailure);
  const gap = lastGood === undefined ? 0 : hour - lastGood;
  // After a long silence nothing says that the onset was near its end.
  return gap >= LONG_GAP && gap < DETECTION.events.sameNetworkHours * HOUR ? hour - GAP : hour;
}

/** The hour of an end. It never lies far beyond the last failure, however long nobody measured. */
export function endBetween(lastFailure: Seconds, firstGood: Seconds): Seconds {
  const hour = endOfHour(lastFailure);
  return firstGood - hour >= LONG_GAP ? hour + GAP : hour;
}
