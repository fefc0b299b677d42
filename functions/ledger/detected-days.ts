import { groupBy, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { Calendar, type UnitState, windowOf, windowsOf } from './calendar.js';
import { ingestedHours } from './hours.js';
import { readSteps } from './steps.js';
import { failedCasts, votedHours } from './voted-hours.js';

export interface DetectedDay {
  readonly day: Seconds;
  /** The worst of its countries. */
  readonly state: UnitState;
}

/** Each day that the range overlaps and that has data, newest first, with the state of its detection. */
export async function detectedDays(
  db: Database,
  range: TimeRange = ALL_TIME,
  countries?: readonly string[],
): Promise<DetectedDay[]> {
  const from = startOfDay(range.from);
  const whole = windowsOf(range);
  const [hours, casts] = await Promise.all([votedHours(db, whole), failedCasts(db, whole)]);
  const failed = casts.filter(({ probe_cc }) => countries?.includes(probe_cc) ?? true);
  const uncast = setOf(hours.filter(({ isStale }) => isStale).map(({ hour }) => startOfDay(hour)));
  const calendar = await Calendar.read(db, range, countries);
  const units = groupBy(calendar.units(), ({ day }) => day);
  return setOf([...units.keys(), ...hours.map(({ hour }) => startOfDay(hour))])
    .filter((day) => day >= from)
    .reverse()
    .map((day) => {
      const states = (units.get(day) ?? []).map((unit) => calendar.stateOf(unit));
      const isStale = states.includes('stale') || uncast.some((each) => each >= windowOf(day).from && each <= day);
      const hasFailed = states.includes('failed') || failed.some((cast) => cast.day === day);
      return { day, state: isStale ? 'stale' : hasFailed ? 'failed' : 'done' };
    });
}

/** How much is loaded for a range of start times. Neither figure falls, unless the database is being rebuilt. */
export async function loadedIn(
  db: Database,
  range: TimeRange,
): Promise<{ loaded_hours: number; loaded_measurements: number }> {
  const hours = await ingestedHours(db, { starts: range });
  return {
    loaded_hours: (await readSteps(db, 'survey', range)).size,
    loaded_measurements: hours.reduce((sum, { measurements }) => sum + measurements, 0),
  };
}
