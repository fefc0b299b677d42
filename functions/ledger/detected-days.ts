import { sumBy } from 'es-toolkit';
import { groupBy } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { Calendar, windowsOf } from './calendar.js';
import { ingestedHours } from './hours.js';
import { readSteps } from './steps.js';
import { type UnitState, votedHours } from './voted-hours.js';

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
  const [hours, calendar] = await Promise.all([votedHours(db, windowsOf(range)), Calendar.read(db, range, countries)]);
  const units = calendar.codes().flatMap((probe_cc) => calendar.unitsOf(probe_cc));
  const all = [...units, ...hours.map(({ hour, state }) => ({ day: startOfDay(hour), state }))];
  const days = [...groupBy(all, ({ day }) => day)].sort(([a], [b]) => a - b);
  // Each day builds on the one before, so one that is stale leaves all later ones in doubt.
  const firstStale = days.find(([, own]) => own.some(({ state }) => state === 'stale'))?.[0] ?? Infinity;
  return days
    .filter(([day]) => day >= startOfDay(range.from))
    .reverse()
    .map(([day, own]) => ({
      day,
      state: day >= firstStale ? 'stale' : own.some(({ state }) => state === 'failed') ? 'failed' : 'done',
    }));
}

/** How much is loaded for a range of start times. Neither figure falls, unless the database is being rebuilt. */
export async function loadedIn(
  db: Database,
  range: TimeRange,
): Promise<{ loaded_hours: number; loaded_measurements: number }> {
  const hours = await ingestedHours(db, { starts: range });
  return {
    loaded_hours: (await readSteps(db, 'survey', range)).size,
    loaded_measurements: sumBy(hours, ({ measurements }) => measurements),
  };
}
