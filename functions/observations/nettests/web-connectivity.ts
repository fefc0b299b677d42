import { hostOf, urlOf } from '../endpoints/addresses.js';
import { elapsed } from '../endpoints/events.js';
import { failureOf } from '../endpoints/failures.js';
import type { WebRow } from '../endpoints/operation.js';
import type { Measurement } from '../measurement/measurement.js';
import { label, number } from '../measurement/values.js';
import type { Nettest } from './nettest.js';
import { lastRequestOf, withUnrecordedFailures } from './unrecorded.js';
import { readControl } from './web-connectivity-control.js';

const NANOSECONDS = 1e9;

/** Before 0.5 no request is timed. The fetch is the last step, and begins when the connects and handshakes have ended. */
function fetchTimeOf({ keys, raw }: Measurement, web: readonly WebRow[]): number | null {
  const stated = number(keys.x_http_runtime);
  if (stated) return stated / NANOSECONDS;
  const start = web.reduce((latest, row) => Math.max(latest, row.tcp_t ?? 0, row.tls_t ?? 0), 0);
  const end = web.reduce((latest, row) => Math.max(latest, row.http_t ?? 0), number(raw.test_runtime) ?? 0);
  return start > 0 && end > start ? elapsed(start, end) : null;
}

export const webConnectivity: Nettest = (measurement, endpoints) => {
  const { keys, input } = measurement;
  const host = hostOf(urlOf(input));
  const web = endpoints.read(keys);
  // From 0.5 every operation is recorded and tagged with its hop, and the summary is the probe's own analysis.
  if (!web.some(({ tags }) => tags?.some((tag) => tag.startsWith('depth=')))) {
    const [lookupFailure, requestFailure] = [keys.dns_experiment_failure, keys.http_experiment_failure].map(failureOf);
    withUnrecordedFailures(web, {
      input,
      lookupFailure: lookupFailure ?? null,
      requestFailure: requestFailure ?? null,
    });
  }
  const last = lastRequestOf(web);
  if (last && !last.http_runtime) last.http_fetch_time = fetchTimeOf(measurement, web);
  for (const row of web) {
    // Before 0.5 only requests follow redirects, and the lower layers are all about the input.
    row.redirect_depth ??= 0;
    // A connect that no lookup explains went to the input's own address, or to one that the test helper supplied.
    if (row.redirect_depth === 0) row.hostname ??= host;
    row.probe_analysis = label(keys.blocking) || null;
  }
  return { web, control: host === null ? [] : readControl(measurement, host, endpoints) };
};
