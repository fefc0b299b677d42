import { hostOf, urlOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import type { WebRow } from '../endpoints/operation.js';
import { type Fields, fields, flag, records, text } from '../measurement/values.js';
import type { ControlRow, Nettest } from './nettest.js';
import { withUnrecordedFailures } from './unrecorded.js';

/** The first versions marked such a request by a scheme of their own, and later ones by a flag or an object. */
function wentThroughTor({ request }: Fields): boolean {
  const { tor, url } = fields(request);
  return (flag(tor) ?? flag(fields(tor).is_tor)) === 1 || (text(url)?.startsWith('shttp') ?? false);
}

function controlOf(row: WebRow): ControlRow {
  return {
    hostname: row.hostname ?? '',
    http_request_url: row.http_request_url,
    http_failure: row.http_failure,
    http_success: row.http_failure ? 0 : 1,
    http_response_status_code: row.http_response_status_code,
    http_response_body_length: row.http_response_body_length,
    http_response_header_names: row.http_response_header_names,
    http_response_header_server: row.http_response_header_server,
    http_title: row.http_title,
  };
}

/** Web Connectivity's forerunner fetched a page directly and, as its control, through Tor. */
export const httpRequests: Nettest = ({ keys, input }, endpoints) => {
  const requests = records(keys.requests);
  const web = endpoints.read({ requests: requests.filter((entry) => !wentThroughTor(entry)) });
  // A fetch that failed through Tor says something about Tor, not about the site.
  const control = endpoints
    .read({ requests: requests.filter(wentThroughTor) })
    .filter((row) => row.http_response_status_code && row.hostname === hostOf(urlOf(input)))
    .map(controlOf);
  const requestFailure = failureOf(keys.experiment_failure);
  return { web: withUnrecordedFailures(web, { input, lookupFailure: null, requestFailure }), control };
};
