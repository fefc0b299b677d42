import { HOUR } from '../../platform/time.js';
import { type Failure, FAILURES, isClear, type Series } from '../votes/vote.js';
import { type Block, isOpen, reaches } from './block.js';
import type { CountryHour } from './country-hour.js';
import { declare, join } from './declare.js';
import { escalate } from './escalate.js';
import { follow } from './follow.js';
import { review } from './review.js';
import { findStanding } from './standing.js';

/** The blocks with a vote in the hour, and those beside them that worked when last seen, which may end on their word. */
function toFollow(now: CountryHour, voted: readonly Series[]): Block[] {
  const measured = new Set(voted.flatMap((series) => now.blocksAt(series)));
  const events = new Set([...measured].map(({ event_id }) => event_id));
  const mayHaveEnded = (block: Block): boolean => {
    const last = now.seriesUnder(block)?.votes.findLast((vote) => reaches(block, vote));
    return last !== undefined && isClear(last, block.failure);
  };
  return now.blocks.filter(
    (block) => isOpen(block) && (measured.has(block) || (events.has(block.event_id) && mayHaveEnded(block))),
  );
}

/** Those of some series that have a failure in the hour which lies in no block, and was less likely than a rate. */
function failingAmong(now: CountryHour, series: readonly Series[], failure: Failure, belowRate: number): Series[] {
  const from = now.until - HOUR;
  return series.filter(
    (each) =>
      each.votes.some(({ vote, time }) => vote === failure && time >= from) &&
      now.readings(each, failure).some(({ failed, vote, rate }) => failed && vote.time >= from && rate < belowRate),
  );
}

/** Judges one hour of a country on the votes up to its end, so the result does not depend on when runs happen. */
export async function judgeHour(now: CountryHour): Promise<void> {
  const { series, strays } = now.inputs;
  const voted = series.filter(({ votes }) => (votes.at(-1)?.time ?? 0) >= now.until - HOUR);
  for (const block of toFollow(now, [...voted, ...strays])) if (isOpen(block)) follow(now, block);
  await review(now);
  await escalate(now, voted);
  for (const failure of FAILURES) {
    // A failure where the target has never worked is no sign of a change.
    const changing = (): Series[] => failingAmong(now, voted, failure, 1);
    if (changing().length > 0) {
      await join(now, changing, failure);
      await declare(now, changing, failure);
    }
    // A site that has always been slow is only that.
    if (failure !== 'slow')
      await findStanding(now, failingAmong(now, [...voted, ...strays], failure, Infinity), failure);
  }
}
