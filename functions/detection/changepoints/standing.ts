import { DETECTION, isMost } from '../../../rules/detection.js';
import { groupBy } from '../../platform/collections.js';
import { HOUR, startOfHour } from '../../platform/time.js';
import { countObservers } from '../votes/vote.js';
import { failuresOf, type Reading, shareOf, tallyOf } from './baseline.js';
import { isOneTimer, sourceOf } from './independence.js';
import { inOrder } from './pools.js';

const STANDING = DETECTION.standing;

function failsThroughout(readings: readonly Reading[]): boolean {
  const first = readings.findIndex(({ failed }) => failed);
  return first >= 0 && first <= STANDING.goodVotesBefore && shareOf(tallyOf(readings)) >= STANDING.share;
}

/** The readings of a series that show it failing since it was first seen: all, or those of some resolvers, or none. */
export function withoutPast(all: readonly Reading[]): Reading[] {
  const readings = all.filter(({ vote }) => !vote.is_cut_off);
  const lookups = readings.filter(({ failed, vote }) => !failed || vote.layer === 'dns');
  if (!isMost(failuresOf(lookups).length, failuresOf(readings).length))
    return failsThroughout(readings) ? readings : [];
  return inOrder([...groupBy(lookups, ({ vote }) => vote.resolver_asn).values()].filter(failsThroughout).flat());
}

/** Whether such readings, of one service on any networks, are more than one probe's trouble. */
export function isStanding(readings: readonly Reading[]): boolean {
  const failures = failuresOf(readings);
  const hours = new Set(failures.map(({ time }) => startOfHour(time)));
  if (failures.length < STANDING.votes || hours.size < STANDING.hours) return false;
  if (countObservers(failures) < DETECTION.independence.observers) return false;
  if (new Set(failures.map((vote) => sourceOf(vote, false))).size > 1) return true;
  return Math.max(...hours) - Math.min(...hours) >= STANDING.oneSourceHours * HOUR && !isOneTimer(failures);
}
