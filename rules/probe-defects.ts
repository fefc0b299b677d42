/**
 * Measurements that are known to fail because of a probe bug. Their failures are not evidence of blocking, and
 * detection leaves them out.
 */
export interface ProbeDefect {
  readonly test_name: string;
  /** The last `test_version` that has the fault. */
  readonly lastVersion: string;
  /** The UTC date from which it shows. */
  readonly since: string;
  readonly reason: string;
  readonly source: string;
}

const SIGNAL_SPEC = 'https://github.com/ooni/spec/blob/master/nettests/ts-029-signal.md';

export const PROBE_DEFECTS: readonly ProbeDefect[] = [
  {
    test_name: 'signal',
    lastVersion: '0.2.1',
    since: '2022-10-19',
    reason: 'Signal changed its root certificate, so handshakes fail to validate',
    source: SIGNAL_SPEC,
  },
  {
    test_name: 'signal',
    lastVersion: '0.2.3',
    since: '2023-11-07',
    reason: 'The specification says that the results of these versions cannot be trusted from that day',
    source: SIGNAL_SPEC,
  },
];

const VERSION_NUMBERS = "arrayMap(part -> toUInt32OrZero(part), splitByChar('.', toString(test_version)))";

/** A condition that holds for the tier-2 rows of any known defect. */
export function probeDefectSql(): string {
  return PROBE_DEFECTS.map(
    ({ test_name, lastVersion, since }) =>
      `(test_name = '${test_name}' AND test_version != '' AND measurement_start_time >= '${since}'` +
      ` AND ${VERSION_NUMBERS} <= [${lastVersion.replaceAll('.', ', ')}])`,
  ).join(' OR ');
}

/**
 * A condition on tier 1. Since a widely used root certificate expired on this day, Measurement Kit's TLS library has
 * rejected chains that browsers accept (https://github.com/ooni/probe-engine/issues/769). Its other results are sound.
 */
export const REJECTS_GOOD_CERTIFICATES = `measurement_start_time >= '2020-05-30'
  AND match(concat(toString(engine_name), ' ', toString(software_name)), '(?i)measurement.?kit')`;
