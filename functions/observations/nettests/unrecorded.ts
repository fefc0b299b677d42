import { addressOf, hostOf, urlOf } from '../endpoints/addresses.js';
import type { WebRow } from '../endpoints/operation.js';

/** How a fetch ended, as its nettest summed it up. */
export interface Fetch {
  readonly input: string | null;
  readonly lookupFailure: string | null;
  readonly requestFailure: string | null;
}

function isRedirect({ http_response_status_code: status, http_response_header_location }: WebRow): boolean {
  return Boolean(http_response_header_location) && Math.floor((status ?? 0) / 100) === 3;
}

/** The request that ended a fetch: the newest on the last hop. */
export function lastRequestOf(web: readonly WebRow[]): WebRow | undefined {
  const requests = web.filter((row) => row.http_request_url);
  return requests.toSorted((a, b) => (b.redirect_depth ?? 0) - (a.redirect_depth ?? 0))[0];
}

function addRequestFailure(web: WebRow[], { input, requestFailure: http_failure }: Fetch): void {
  if (http_failure === null || web.some((row) => row.http_failure)) return;
  const last = lastRequestOf(web);
  // The response's head came, and its body did not.
  if (last && !isRedirect(last)) return void Object.assign(last, { http_failure });
  const url = last ? urlOf(last.http_response_header_location ?? null, last.http_request_url) : urlOf(input);
  const redirect_depth = last ? (last.redirect_depth ?? 0) + 1 : 0;
  if (url) web.push({ hostname: hostOf(url), http_request_url: url.href, http_failure, redirect_depth });
}

function addLookupFailure(web: WebRow[], hostname: string, { lookupFailure }: Fetch): void {
  const own = web.filter((row) => row.hostname === hostname && !row.redirect_depth);
  if (addressOf(hostname) || own.some((row) => row.dns_failure || (row.dns_answer && row.ip))) return;
  const dns_failure = lookupFailure ?? own.find((row) => row.http_failure?.startsWith('dns_'))?.http_failure;
  if (!dns_failure) return;
  const unanswered = own.find((row) => row.dns_query_type && !row.dns_answer);
  if (unanswered) unanswered.dns_failure = dns_failure;
  else web.push({ hostname, dns_failure, redirect_depth: 0 });
}

/** Old probes record no handshakes, so a certificate's failure is only on the request. */
function addHandshakeFailures(web: readonly WebRow[]): void {
  if (web.some((row) => row.tls_server_name !== undefined)) return;
  for (const row of web) {
    if (!row.redirect_depth && row.http_failure?.startsWith('ssl_')) row.tls_failure = row.http_failure;
  }
}

/** Adds the failures that a probe put in its summary, or on a request, and not on the operation that failed. */
export function withUnrecordedFailures(web: WebRow[], fetch: Fetch): WebRow[] {
  const hostname = hostOf(urlOf(fetch.input));
  addRequestFailure(web, fetch);
  if (hostname !== null) addLookupFailure(web, hostname, fetch);
  addHandshakeFailures(web);
  return web;
}
