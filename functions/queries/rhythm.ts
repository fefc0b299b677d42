// Whether a block keeps a schedule, as one for exams does. All of this is pure.
import { maxBy, range, sumBy } from 'es-toolkit';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';

export type Rhythm = Pick<FoldedBlocksRow, 'rhythm_hours' | 'rhythm_days' | 'rhythm_counts'>;

export interface Week {
  /** Parallel lists. Hours are counted from Monday at 00:00 UTC. */
  readonly week: readonly [hours: readonly number[], failed: readonly number[], all: readonly number[]];
  /** The days with a failure. */
  readonly n_days: number;
}

interface Slot {
  readonly hour: number;
  readonly day: number;
  readonly failed: number;
  readonly all: number;
}

export const NO_RHYTHM: Rhythm = { rhythm_hours: [], rhythm_days: [], rhythm_counts: [] };

/** To tell a schedule from a few outages, failures must recur on this many days: more than a week for a weekday pattern. */
const LEAST_DAYS = { hours: 3, weekdays: 8 };
/** The log-likelihood ratio that each extra parameter must add: limited hours, a second window, or limited days. */
const COST = 10;
/** Within a schedule at least this share fails, and outside it at most a third as many. */
const LEAST_SHARE = 1 / 2;
const CONTRAST = 3;

const [HOURS, DAYS] = [range(24), range(1, 8)];

/** Every run of neighbours on a clock or in a week, short of all. The shortest come first, and so win ties. */
function runsOf(values: readonly number[]): number[][] {
  const twice = [...values, ...values];
  return range(1, values.length).flatMap((length) => values.map((_, start) => twice.slice(start, start + length)));
}

const [WINDOWS, WEEKDAYS] = [runsOf(HOURS), runsOf(DAYS)];

function logLikelihood(failed: number, all: number): number {
  const term = (count: number): number => (count > 0 ? count * Math.log(count / all) : 0);
  return term(failed) + term(all - failed);
}

/** The best of some sets of hours or days, with its log-likelihood. The rest of the week counts as outside it. */
function bestOf(
  sets: readonly (readonly number[])[],
  by: 'hour' | 'day',
  slots: readonly Slot[],
  total: Pick<Slot, 'failed' | 'all'>,
): { set: readonly number[]; score: number } {
  const sums = (column: 'failed' | 'all'): number[] =>
    HOURS.map((value) => sumBy(slots, (slot) => (slot[by] === value ? slot[column] : 0)));
  const [failedAt, allAt] = [sums('failed'), sums('all')];
  const scored = sets.map((set) => {
    const [failed, all] = [sumBy(set, (value) => failedAt[value] ?? 0), sumBy(set, (value) => allAt[value] ?? 0)];
    const isWorse = failed * total.all >= total.failed * all;
    const score = logLikelihood(failed, all) + logLikelihood(total.failed - failed, total.all - all);
    return { set, score: isWorse ? score : -Infinity };
  });
  return maxBy(scored, ({ score }) => score) ?? { set: [], score: -Infinity };
}

/** One or two windows of the day and a run of weekdays, if failures keep to them. */
export function rhythmOf({ week: [hoursOfWeek, failures, measurements], n_days }: Week): Rhythm {
  if (n_days < LEAST_DAYS.hours) return NO_RHYTHM;
  const slots = hoursOfWeek.map((at, index) => ({
    ...{ hour: at % 24, day: Math.floor(at / 24) + 1 },
    ...{ failed: failures[index] ?? 0, all: measurements[index] ?? 0 },
  }));
  const total = { failed: sumBy(slots, ({ failed }) => failed), all: sumBy(slots, ({ all }) => all) };
  let score = logLikelihood(total.failed, total.all);
  const improved = (best: ReturnType<typeof bestOf>, otherwise: readonly number[]): readonly number[] => {
    if (best.score < score + COST) return otherwise;
    score = best.score;
    return best.set;
  };
  const window = improved(bestOf(WINDOWS, 'hour', slots, total), HOURS);
  // A second window is a pause within the first, or a run of hours outside it.
  const pairs = (window === HOURS ? [] : WINDOWS).flatMap((run) => {
    const shared = run.filter((hour) => window.includes(hour)).length;
    if (shared === 0) return [[...window, ...run]];
    return shared === run.length ? [window.filter((hour) => !run.includes(hour))] : [];
  });
  const hours = improved(bestOf(pairs, 'hour', slots, total), window);
  const inHours = slots.filter(({ hour }) => hours.includes(hour));
  const days = improved(bestOf(n_days < LEAST_DAYS.weekdays ? [] : WEEKDAYS, 'day', inHours, total), DAYS);

  const within = inHours.filter(({ day }) => days.includes(day));
  const [failed, all] = [sumBy(within, (slot) => slot.failed), sumBy(within, (slot) => slot.all)];
  const [failedOutside, allOutside] = [total.failed - failed, total.all - all];
  if (allOutside === 0 || failed < LEAST_SHARE * all || (CONTRAST * failedOutside) / allOutside > failed / all)
    return NO_RHYTHM;
  return {
    rhythm_hours: hours.toSorted((a, b) => a - b),
    rhythm_days: days.toSorted((a, b) => a - b),
    rhythm_counts: [failed, all, failedOutside, allOutside],
  };
}
