import { z } from 'zod';
import { Calendar, windowsOf } from '../ledger/calendar.js';
import { chunksOf, groupBy, setOf } from '../platform/collections.js';
import { TransientError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { AT_ONCE, firstDue } from './days/detect.js';
import { buildVotes } from './votes/build.js';

/** A round may be idle because another execution took its work or rebuilt its votes. This many in a row is a fault. */
const MOST_IDLE_ROUNDS = 4;
/** Today and yesterday. A batch takes its days in order, so a country with more stale days would delay the others. */
const USUAL_DAYS = 2;

const count = z.number().default(0);
const codes = z.array(z.string()).default([]);

/** The state of the workflow's loop over detection, with the results of the round that has just ended. */
export const roundsSchema = z.object({
  rounds: count,
  done: count,
  changepoints: count,
  idle: count,
  remaining: count,
  batches: z.array(z.array(z.string())).default([]),
  /** The countries that get a batch of their own, and those that are left out of this execution. */
  alone: codes,
  without: codes,
  error: z.object({ Error: z.string(), Cause: z.string() }).optional(),
  /** What each batch reported, or the name of the error that it ended with. */
  results: z.array(z.object({ days: count, changepoints: count, Error: z.string().optional() })).default([]),
});

type Rounds = z.output<typeof roundsSchema>;

interface Plan {
  readonly batches: string[][];
  /** Counts days, however many countries are stale or have failed on each. */
  readonly remaining: number;
  readonly failed: number;
}

/** Brings tier 3 up to date, and splits the countries that have a stale day into batches. */
async function plan(
  services: Services,
  range: TimeRange,
  { alone, without, retry }: Pick<Rounds, 'alone' | 'without'> & { retry: boolean },
): Promise<Plan> {
  const hours = await buildVotes(services, windowsOf(range), retry);
  const daysOf = (wanted: string): Seconds[] =>
    hours.flatMap(({ hour, state }) => (state === wanted ? startOfDay(hour) : []));
  const calendar = await Calendar.read(services.db, range);
  // An execution that started on the same hours later has superseded our votes, and its own are not complete yet.
  if (calendar.isBuilding && daysOf('stale').length === 0)
    throw new TransientError('Another execution is building the votes of these hours');
  const countries = calendar.codes().map((probe_cc) => {
    const units = calendar.unitsOf(probe_cc);
    const isDue = !without.includes(probe_cc) && firstDue(units, { range, retry }) !== undefined;
    const open = units.filter(({ state }) => state !== 'done');
    const isAlone = alone.includes(probe_cc) || open.some(({ state }) => state === 'failed');
    const weight = units.reduce((most, { n_votes }) => Math.max(most, n_votes), 0);
    const group = isAlone ? probe_cc : open.length > USUAL_DAYS;
    return { probe_cc, isDue, days: open.map(({ day }) => day), weight, group };
  });
  const due = countries
    .filter(({ isDue }) => isDue)
    .sort((a, b) => a.days.length - b.days.length || b.weight - a.weight);
  const batches = [...groupBy(due, ({ group }) => group).values()].flatMap((own) =>
    chunksOf(own, { weight: AT_ONCE.weight }, ({ weight }) => weight),
  );
  return {
    // Days would be detected twice if part of their votes came later.
    batches: daysOf('stale').length > 0 ? [] : batches.map((batch) => batch.map(({ probe_cc }) => probe_cc)),
    remaining: setOf([...daysOf('stale'), ...due.flatMap(({ days }) => days)]).length,
    failed: setOf([...daysOf('failed'), ...countries.flatMap(({ isDue, days }) => (isDue ? [] : days))]).length,
  };
}

/**
 * Counts a round and plans the next. This is the one place where work is split after a failure: each country of a batch
 * that died, say of a time or memory limit, gets its own batch. If that dies too, it is left to the next execution.
 */
export async function nextRound(services: Services, range: TimeRange, state: Rounds): Promise<object> {
  const ended = state.results.map((result, index) => ({ ...result, countries: state.batches[index] ?? [] }));
  const lost = ended.filter((batch) => batch.Error !== undefined);
  const givenUp = lost.filter(({ countries }) => countries.every((probe_cc) => state.alone.includes(probe_cc)));
  const alone = setOf([...state.alone, ...lost.flatMap(({ countries }) => countries)]);
  const without = [...state.without, ...givenUp.flatMap(({ countries }) => countries)];
  const retry = state.rounds === 0;
  const next = await plan(services, range, { alone, without, retry });
  if (retry) services.progress({ stage: 'detect', advance: 0, total: next.remaining * next.batches.length });
  // If the plan found work and its batches did not, as when a replica lags, the loop could run for ever.
  const isIdle = !retry && lost.length === 0 && ended.every(({ days }) => days === 0);
  const idle = isIdle && next.remaining >= state.remaining ? state.idle + 1 : 0;
  return {
    ...next,
    idle,
    alone,
    without,
    retry,
    more: next.remaining > 0 && idle < MOST_IDLE_ROUNDS,
    rounds: state.rounds + 1,
    done: state.done + Math.max(0, ...ended.map(({ days }) => days)),
    changepoints: ended.reduce((sum, { changepoints }) => sum + changepoints, state.changepoints),
    error: givenUp[0]?.Error
      ? { Error: givenUp[0].Error, Cause: `these were left out: ${without.join(', ')}` }
      : state.error,
  };
}
