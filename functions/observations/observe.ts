import type { MeasurementsRow } from '../platform/rows/observations.js';
import { type Seconds, toIso } from '../platform/time.js';
import { EndpointReader } from './endpoints/endpoints.js';
import { failureOf } from './endpoints/failures.js';
import type { WebRow } from './endpoints/operation.js';
import { locateAddresses, probeColumns } from './enrichment/columns.js';
import type { Reference } from './enrichment/reference.js';
import { Rejection } from './limits.js';
import type { Copy } from './measurement/copy.js';
import type { Measurement } from './measurement/measurement.js';
import { scrubberOf } from './measurement/scrub.js';
import { isFields, label } from './measurement/values.js';
import type { Observations } from './nettests/nettest.js';
import { NETTESTS } from './nettests/registry.js';

/** Columns that are the same in every row of a measurement. Each table takes those that it has. */
export type SharedColumns = WebRow & Partial<MeasurementsRow<Seconds>>;

export interface Observed extends Required<Observations> {
  readonly shared: SharedColumns;
}

/** OONI's name for the window of arrival. */
function bucketDateOf({ arrival, precision }: Copy): string {
  return precision === 'unknown' ? '1984-01-01' : toIso(arrival).slice(0, precision === 'day' ? 10 : 13);
}

/** All the rows of one copy of a measurement, as a pure function of it and of the reference data. */
export function observe(measurement: Measurement, copy: Copy, reference: Reference): Observed {
  const { raw, keys, bodies, annotations, test_name } = measurement;
  const nettest = NETTESTS.get(test_name);
  if (nettest && !isFields(raw.test_keys))
    throw new Rejection('no_test_keys', 'It has no test_keys, so it observed nothing');
  const endpoints = new EndpointReader({ bodies, matcher: reference.matcher });
  const { web = [], control = [], middlebox = [] } = nettest?.(measurement, endpoints) ?? {};

  const scrub = scrubberOf(measurement);
  web.forEach((row, at) => (scrub(row).observation_idx ??= at + 1));
  control.forEach((row, at) => (scrub(row).observation_idx = at));
  middlebox.forEach((row) => (scrub(row).observation_idx = 1));
  locateAddresses([...web, ...control], reference.netinfo);

  const shared = scrub<SharedColumns>({
    measurement_uid: copy.uid,
    measurement_id: measurement.id,
    measurement_start_time: measurement.start,
    report_id: measurement.report_id,
    input: measurement.input,
    test_name,
    test_version: measurement.test_version,
    software_name: measurement.software_name,
    software_version: measurement.software_version,
    ooni_run_link_id: label(annotations.ooni_run_link_id),
    arrival_time: copy.arrival,
    arrival_precision: copy.precision,
    created_at: copy.arrival,
    bucket_date: bucketDateOf(copy),
    is_supported: nettest ? 1 : 0,
    control_failure: failureOf(keys.control_failure),
    ...probeColumns(measurement, reference),
  });
  return { shared, web, control, middlebox };
}
