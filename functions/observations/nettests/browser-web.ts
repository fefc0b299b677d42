import { hostOf, urlOf } from '../endpoints/addresses.js';
import { number, text } from '../measurement/values.js';
import type { Nettest } from './nettest.js';

/** A browser tells only whether a page loaded, and how long that took. */
export const browserWeb: Nettest = ({ keys, input }) => {
  const [result, milliseconds] = [text(keys.result), number(keys.load_time_ms)];
  if (!result) return {};
  const row = {
    observation_idx: 0,
    hostname: hostOf(urlOf(input)),
    http_request_url: input,
    http_failure: result === 'ok' ? null : result,
    http_runtime: milliseconds === null ? null : milliseconds / 1000,
  };
  return { web: [row] };
};
