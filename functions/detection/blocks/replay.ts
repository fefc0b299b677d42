import { entryOf } from '../../platform/collections.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { endOfHour, FAILURES, isClear, type Series } from '../votes/vote.js';
import { type Block, isOpen, reaches } from './block.js';
import type { CountryDay } from './country-day.js';
import { declare, join } from './declare.js';
import { follow } from './follow.js';
import { review } from './review.js';
import { findStanding } from './standing.js';

/** The series that have a vote in each hour of a day, by the end of the hour. */
function hoursOf(all: readonly Series[], start: Seconds): [Seconds, Series[]][] {
  const hours = new Map<Seconds, Series[]>();
  for (const series of all) {
    const today = series.votes.slice(series.votes.findLastIndex(({ time }) => time < start) + 1);
    for (const until of new Set(today.map(({ time }) => endOfHour(time)))) entryOf(hours, until, () => []).push(series);
  }
  return [...hours].sort(([a], [b]) => a - b);
}

/** The blocks with a vote in the hour, and those beside them that worked when last seen, which may end on their word. */
function toFollow(day: CountryDay, voted: readonly Series[]): Block[] {
  const measured = new Set(voted.flatMap((series) => day.blocksAt(series)));
  const events = new Set([...measured].map(({ event_id }) => event_id));
  const mayHaveEnded = (block: Block): boolean => {
    const last = day.seriesUnder(block)?.votes.findLast((vote) => vote.time < day.until && reaches(block, vote));
    return last !== undefined && isClear(last, block.failure);
  };
  return day.blocks.filter(
    (block) => isOpen(block) && (measured.has(block) || (events.has(block.event_id) && mayHaveEnded(block))),
  );
}

/** Judges each hour of a country's day in turn, on the votes up to its end, so the result does not depend on when runs happen. */
export async function replayDay(day: CountryDay, start: Seconds): Promise<void> {
  for (const [until, voted] of hoursOf(day.inputs.series, start)) {
    day.until = until;
    for (const block of toFollow(day, voted)) if (isOpen(block)) follow(day, block);
    await review(day);
    for (const failure of FAILURES) {
      const failed = voted.filter(({ votes }) =>
        votes.some(({ vote, time }) => vote === failure && endOfHour(time) === until),
      );
      const failing = (belowRate = Infinity): Series[] =>
        failed.filter((series) =>
          day
            .readings(series, failure)
            .some((each) => each.failed && each.vote.time >= until - HOUR && each.rate < belowRate),
        );
      // A failure where the target has never worked is no sign of a change.
      const changing = (): Series[] => failing(1);
      if (changing().length > 0) {
        await join(day, changing, failure);
        await declare(day, changing, failure);
      }
      // A site that has always been slow is only that.
      if (failure !== 'slow' && failed.length > 0) await findStanding(day, failing(), failure);
    }
  }
}
