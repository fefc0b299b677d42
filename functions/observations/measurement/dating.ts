import { THRESHOLDS } from '../../../rules/quality.js';
import { DAY, fromIso, HOUR, type Seconds, startOfHour, toIso } from '../../platform/time.js';
import { Rejection } from '../limits.js';
import type { Copy } from './copy.js';
import type { Measurement } from './measurement.js';

/** OONI's first measurements are of this year. */
const EARLIEST = fromIso('2012-01-01T00:00:00Z');
/** A wrong time zone, and a key that names only the day, are each off by less than a day. */
const MOST_AHEAD = 2 * DAY;
/**
 * Without an arrival time the quality check cannot flag a start, so allow only what it would allow within an hour of arrival.
 */
const MOST_AHEAD_OF_CLOCK = THRESHOLDS.future + HOUR;

/**
 * Tables are partitioned by the month of the start time, so an uploader must not be free to choose it. A start that is
 * impossible given the arrival is replaced by the hour of arrival, and the quality check flags the measurement. If the
 * arrival is unknown, the measurement is rejected.
 */
export function dated(measurement: Measurement, { arrival, precision }: Copy, now: Seconds): Measurement {
  const { start } = measurement;
  const isPossible = (time: Seconds): boolean => time >= EARLIEST && time < now + MOST_AHEAD_OF_CLOCK;
  if (precision !== 'unknown' && start < arrival + MOST_AHEAD && start > arrival - THRESHOLDS.stale_clock) {
    if (precision !== 'instant' || isPossible(arrival)) return measurement;
  } else if (precision !== 'unknown' && isPossible(arrival)) {
    return { ...measurement, start: startOfHour(arrival), claimed_start: start };
  }
  if (isPossible(start)) return measurement;
  const fault = start < EARLIEST ? 'before OONI began' : 'in the future';
  throw new Rejection('impossible_start_time', `It says that it started at ${toIso(start)}, which is ${fault}`);
}
