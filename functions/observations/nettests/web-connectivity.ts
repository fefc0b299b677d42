import { hostOf, urlOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { label, number } from '../measurement/values.js';
import type { Nettest } from './nettest.js';
import { lastRequestOf, withUnrecordedFailures } from './unrecorded.js';
import { readControl } from './web-connectivity-control.js';

const NANOSECONDS = 1e9;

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
  // 0.4 times the whole fetch, and no single request.
  const [last, runtime] = [lastRequestOf(web), number(keys.x_http_runtime)];
  if (last && runtime) last.http_runtime ??= runtime / NANOSECONDS;
  for (const row of web) {
    // Before 0.5 only requests follow redirects, and the lower layers are all about the input.
    row.redirect_depth ??= 0;
    // A connect that no lookup explains went to the input's own address, or to one that the test helper supplied.
    if (row.redirect_depth === 0) row.hostname ??= host;
    row.probe_analysis = label(keys.blocking) || null;
  }
  return { web, control: host === null ? [] : readControl(measurement, host, endpoints) };
};
