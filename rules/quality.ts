// What makes a measurement unfit to count. The SQL is over the table `measurements`.
const DAY = 86_400;

export const THRESHOLDS = {
  /** Measurements started in one minute by one kind of probe on one network. */
  volume: 200,
  /** Seconds by which a start may follow its own arrival. */
  future: 1800,
  /** Seconds after which an upload is recorded as late. That alone is no fault: blocked networks upload late. */
  past: 7200,
  /** Seconds after which a wrong clock is likelier than a late upload. */
  stale_clock: 180 * DAY,
};

/** What the measurements of one burst have in common, beside their minute. */
export const BURST_COLUMNS =
  'probe_cc, probe_asn, engine_version, software_name, software_version, platform, architecture';

/** Seconds from a measurement's arrival to the start that it claims. */
export const CLOCK_ERROR =
  '(toInt64(toUnixTimestamp(ifNull(claimed_start_time, measurement_start_time))) - toUnixTimestamp(arrival_time))';

/** A key gives only the hour or day of arrival, so allow that much tolerance. */
const DOUBT = `multiIf(arrival_precision = 'hour', 3600, arrival_precision = 'day', ${DAY}, 0)`;

export const HAS_WRONG_CLOCK = `(arrival_precision != 'unknown'
  AND (${CLOCK_ERROR} - ${DOUBT} >= ${THRESHOLDS.future} OR -${CLOCK_ERROR} >= ${THRESHOLDS.stale_clock}))`;

export const IS_LATE = `(arrival_precision != 'unknown'
  AND -${CLOCK_ERROR} >= ${THRESHOLDS.past} + if(arrival_precision = 'day', ${DAY}, 0))`;
