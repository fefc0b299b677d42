import { hostOf, urlOf } from '../endpoints/addresses.js';
import { label } from '../measurement/values.js';
import type { Nettest } from './nettest.js';
import { readControl } from './web-connectivity-control.js';

export const webConnectivity: Nettest = (measurement, endpoints) => {
  const { keys, input } = measurement;
  const host = hostOf(urlOf(input));
  const web = endpoints.read(keys);
  for (const row of web) {
    // Before 0.5 only requests follow redirects, and the lower layers are all about the input.
    row.redirect_depth ??= 0;
    // A connect that no lookup explains went to the input's own address, or to one that the test helper supplied.
    if (row.redirect_depth === 0) row.hostname ??= host;
    row.probe_analysis = label(keys.blocking) || null;
  }
  return { web, control: host === null ? [] : readControl(measurement, host, endpoints) };
};
