import { DETECTION } from '../../../rules/detection.js';
import { type Counts, meanOf, type Rhythm, rhythmOf } from './rhythm.js';

// Hours are indices into a window that starts at midnight.

const SHUTDOWN = DETECTION.shutdown;
const { remaining, recovered } = SHUTDOWN;
const WEEK = 7 * 24;

export interface Volume {
  /** NaN where the hour is not fully loaded. */
  readonly own: Counts;
  /** The sessions of everybody else. */
  readonly others: Counts;
  /** An office or a campus may fall silent every weekend. */
  readonly mayRestWeekly: boolean;
  /** Whether an hour lies in a known shutdown, and so is not usual. */
  isSilenced(hour: number): boolean;
}

/** A stretch in which a sum has been above zero. */
export interface Run {
  readonly start: number;
  /** Its latest hour. */
  readonly hour: number;
  readonly sum: number;
  readonly expected: number;
  readonly seen: number;
}

export function evidenceOfSilence(expected: number, seen: number): number {
  return expected * (1 - remaining) + seen * Math.log(remaining);
}

/** What is usual before a day, without the hours of shutdowns and of the collector's outages. */
export function rhythmBefore({ own, others, isSilenced }: Volume, day: number): Rhythm | undefined {
  const [first, end] = [Math.max(0, (day - SHUTDOWN.baselineDays) * 24 - DETECTION.baseline.smoothingHours), day * 24];
  const blanked = (isOdd: (hour: number) => boolean): Rhythm | undefined => {
    const [usual, theirs] = [own.slice(0, end), others.slice(0, end)];
    for (let hour = first; hour < end; hour++)
      if (Number.isNaN(own[hour]) || isOdd(hour)) usual[hour] = theirs[hour] = NaN;
    return rhythmOf(usual, theirs, day);
  };
  const rough = blanked(isSilenced);
  const isOutage = (hour: number): boolean => {
    const due = rough?.others[hour % 24] ?? 0;
    const seen = others[hour] ?? 0;
    return seen < SHUTDOWN.collectorHealthy * due && due - seen > SHUTDOWN.collectorOutage * Math.sqrt(due);
  };
  for (let hour = first; rough && hour < end; hour++)
    if (!Number.isNaN(own[hour]) && isOutage(hour)) return blanked((each) => isSilenced(each) || isOutage(each));
  return rough;
}

/** The sessions due in an hour, or nothing if it is not loaded or the rest of the world is quiet too. */
export function dueIn({ own, others }: Volume, rhythm: Rhythm, hour: number): number | undefined {
  const othersUsual = rhythm.others[hour % 24] ?? 0;
  const health = Math.min(1, (others[hour] ?? 0) / othersUsual);
  if (Number.isNaN(own[hour]) || !(health >= SHUTDOWN.collectorHealthy) || othersUsual < 1) return undefined;
  return (rhythm.own[hour % 24] ?? 0) * health;
}

function step(run: Run | undefined, next: Omit<Run, 'start'>): Run | undefined {
  const { start = next.hour, sum = 0, expected = 0, seen = 0 } = run ?? {};
  const total = {
    start,
    hour: next.hour,
    sum: sum + next.sum,
    expected: expected + next.expected,
    seen: seen + next.seen,
  };
  return total.sum > 0 ? total : undefined;
}

/** A Poisson CUSUM from an hour on. It gives each hour at which almost nothing has come for long enough. */
export function* silences(volume: Volume, from: number): Generator<Run> {
  const { own, mayRestWeekly } = volume;
  const { factor, hours } = SHUTDOWN.weekly;
  let rhythm: Rhythm | undefined;
  let run: Run | undefined;
  for (let hour = from; hour < own.length; hour++) {
    // A silence that is building up must not become its own baseline.
    if (hour === from || (hour % 24 === 0 && (run?.sum ?? 0) < SHUTDOWN.evidence * SHUTDOWN.buildingShare))
      rhythm = rhythmBefore(volume, Math.floor(hour / 24));
    const due = rhythm && dueIn(volume, rhythm, hour);
    if (!rhythm || due === undefined) continue;
    const lastWeek = meanOf(own, hour - WEEK - hours, hour - WEEK + hours + 1);
    const expected = mayRestWeekly && !Number.isNaN(lastWeek) ? Math.min(due, lastWeek * factor) : due;
    const seen = own[hour] ?? 0;
    const sum = Math.min(
      SHUTDOWN.evidence * SHUTDOWN.mostPerHour,
      evidenceOfSilence(expected, seen) / rhythm.dispersion,
    );
    run = step(run, { hour, sum, expected, seen });
    if (run && run.sum >= SHUTDOWN.evidence) yield run;
  }
}

/** The same for the end of a silence, given what is due in each hour. */
export function findReturn(
  own: Counts,
  from: number,
  dueAt: (hour: number) => number | undefined,
  dispersion: number,
): Run | undefined {
  let run: Run | undefined;
  for (let hour = from; hour < own.length; hour++) {
    const [expected, seen = 0] = [dueAt(hour), own[hour]];
    if (expected === undefined) continue;
    const gain = (seen * Math.log(recovered / remaining) - expected * (recovered - remaining)) / dispersion;
    run = step(run, { hour, sum: Math.min(SHUTDOWN.endEvidence * SHUTDOWN.mostPerHour, gain), expected, seen });
    if (run && run.sum >= SHUTDOWN.endEvidence) return run;
  }
  return undefined;
}
