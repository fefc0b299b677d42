import { DETECTION } from '../../rules/detection.js';
import { PROBE_DEFECTS } from '../../rules/probe-defects.js';
import { SERVICES } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { ALL_TIME, DAY, type Seconds, startOfDay, stepsOf, type TimeRange } from '../platform/time.js';
import { readCoverage } from './coverage.js';
import { ingestedHours } from './hours.js';
import { readSteps } from './steps.js';

export interface DetectedDay {
  readonly day: Seconds;
  /** `failed` means with the present inputs: new inputs make the day stale again. */
  readonly state: 'done' | 'stale' | 'failed';
  /** Of the present inputs. */
  readonly digest: string;
}

const DETECTOR = digestOf([DETECTION, PROBE_DEFECTS, SERVICES]);

/** The data from which a day is detected: the days that end with it. */
export function windowOf(day: Seconds): TimeRange {
  return { from: Math.max(0, day - (DETECTION.windowDays - 1) * DAY), to: day + DAY };
}

/** A digest for each day that holds any input of detection. */
async function inputsByDay(db: Database, range: TimeRange): Promise<Map<Seconds, string>> {
  const parts = new Map<Seconds, unknown[]>();
  const add = (time: Seconds, part: unknown): void => {
    if (!parts.get(startOfDay(time))?.push(part)) parts.set(startOfDay(time), [part]);
  };
  const steps = await db.query<{ day: Seconds; digest: string }>(sql('detection/day_inputs'), { ...range });
  for (const { day, digest } of steps) add(day, digest);
  for (const { hour, digest } of await ingestedHours(db, { starts: range })) add(hour, [hour, digest]);
  for (const covered of await readCoverage(db, range)) add(covered.hour, covered);
  return new Map([...parts].map(([day, inputs]) => [day, digestOf(inputs)]));
}

/** Each day that the range overlaps and that has data, newest first, with the state of its detection. */
export async function detectedDays(db: Database, range: TimeRange = ALL_TIME): Promise<DetectedDay[]> {
  const days = { from: startOfDay(range.from), to: Math.ceil(range.to / DAY) * DAY };
  const inputs = await inputsByDay(db, { from: windowOf(days.from).from, to: days.to });
  const records = await readSteps(db, 'detect', days);
  return [...new Set([...inputs.keys(), ...records.keys()])]
    .filter((day) => day >= days.from)
    .sort((a, b) => b - a)
    .map((day) => {
      const digest = digestOf([DETECTOR, stepsOf(windowOf(day), DAY).map((each) => inputs.get(each) ?? '')]);
      const record = records.get(day);
      return { day, digest, state: record?.digest === digest && record.status !== 'started' ? record.status : 'stale' };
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
