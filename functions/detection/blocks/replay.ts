import { entryOf } from '../../platform/collections.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { endOfHour, FAILURES, type Series } from '../votes/vote.js';
import { isOpen } from './block.js';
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

/** Judges each hour of a country's day in turn, on the votes up to its end, so the result does not depend on when runs happen. */
export async function replayDay(day: CountryDay, start: Seconds): Promise<void> {
  for (const [until, voted] of hoursOf(day.inputs.series, start)) {
    day.until = until;
    const services = new Set(voted.map(({ service }) => service));
    // A block can also end on the word of those beside it, in an hour without a vote of its own.
    const events = new Set([...services].flatMap((service) => day.blocksOf(service).map(({ event_id }) => event_id)));
    for (const block of day.blocks) if (isOpen(block) && events.has(block.event_id)) follow(day, block);
    await review(day);
    for (const failure of FAILURES) {
      const failed = voted.filter(({ votes }) =>
        votes.some(({ vote, time }) => vote === failure && endOfHour(time) === until),
      );
      const failing = (): Series[] =>
        failed.filter((series) =>
          day.readings(series, failure).some((each) => each.failed && each.vote.time >= until - HOUR),
        );
      if (failing().length === 0) continue;
      await join(day, failing, failure);
      await declare(day, failing, failure);
      // A site that has always been slow is only that.
      if (failure !== 'slow') await findStanding(day, failing(), failure);
    }
  }
}
