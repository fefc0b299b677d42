import type { HttpMatcher } from '../../../rules/fingerprints/http-matcher.js';
import type { Bodies } from '../measurement/bodies.js';
import { decode, type Fields, fields, flag, list, number, text } from '../measurement/values.js';
import { endpointOf, hostOf, urlOf } from './addresses.js';
import { elapsed, type NetworkEvents } from './events.js';
import { failureOf } from './failures.js';
import { networkOf, type Operation, operationOf, type WebRow } from './operation.js';

export type Header = readonly [name: string, value: string];

/** A page's title is looked for in this many bytes. */
const HEAD_BYTES = 128 * 1024;
const TITLE = /<title(?:\s[^<>]{0,256})?>([^<]{0,1024})</i;

export interface HttpContext {
  readonly bodies: Bodies;
  readonly matcher: HttpMatcher;
}

/** The headers of a request or response, from a list of pairs or a map, with one value or a list for each name. */
export function headersOf({ headers_list, headers }: Fields): Header[] {
  const pairs = [headers_list, headers].map(list).find(({ length }) => length > 0) ?? Object.entries(fields(headers));
  const found: Header[] = [];
  for (const pair of pairs) {
    const [name, values] = list(pair);
    for (const value of Array.isArray(values) ? values : [values]) found.push([text(name) ?? '', text(value) ?? '']);
  }
  return found;
}

/** The columns that the probe's response and the test helper's have in common. */
export function headerColumns(headers: readonly Header[]): {
  names: string[];
  server: string | null;
  location: string | null;
} {
  const names = headers.map(([name]) => name.toLowerCase());
  const first = (name: string): string | null => headers[names.indexOf(name)]?.[1] ?? null;
  return { names: [...new Set(names)].sort(), server: first('server'), location: first('location') };
}

function titleOf(body: Buffer): string | null {
  let match: RegExpExecArray | null = null;
  // Most titles are near the top, so search a short prefix first.
  for (let bytes = HEAD_BYTES / 64; !match && bytes <= HEAD_BYTES; bytes *= 8) {
    match = TITLE.exec(body.toString('latin1', 0, bytes));
    if (bytes >= body.length) break;
  }
  return match && decode(Buffer.from(match[1] ?? '', 'latin1')).trim();
}

function responseColumns(response: Fields, { bodies, matcher }: HttpContext): WebRow {
  const { bytes, sha1 } = bodies.of(response.body);
  const headers = headersOf(response);
  const { names, server, location } = headerColumns(headers);
  return {
    http_response_body_length: bytes.length || null,
    http_response_body_sha1: bytes.length > 0 ? sha1 : null,
    http_response_body_is_truncated: flag(response.body_is_truncated),
    http_response_status_code: number(response.code),
    http_response_header_location: location,
    http_response_header_server: server,
    http_response_header_names: names,
    http_title: titleOf(bytes),
    http_fingerprints: matcher.match({ body: bytes, headers }),
  };
}

/** Measurement Kit left out the URL of some requests. */
function urlText(request: Fields): string | null {
  const host = request.url ? undefined : headersOf(request).find(([name]) => name.toLowerCase() === 'host');
  return host ? `http://${host[1]}/` : (text(request.url)?.replace(/^shttp:/, 'http:') ?? null);
}

function readRequest(entry: Fields, events: NetworkEvents, context: HttpContext): Operation {
  const request = fields(entry.request);
  const url = urlText(request);
  const { ip, port } = endpointOf(entry.address);
  const columns = Object.assign(responseColumns(fields(entry.response), context), {
    http_request_url: url,
    http_network: networkOf(text(entry.network) || text(request.x_transport)),
    http_alpn: text(entry.alpn),
    http_failure: failureOf(entry.failure),
    http_request_body_length: context.bodies.of(request.body).bytes.length,
    http_request_body_is_truncated: flag(request.body_is_truncated),
    http_request_method: text(request.method) ?? '',
    http_runtime: elapsed(entry.t0, entry.t),
    http_t: number(entry.t),
    http_bytes_received: events.takeBytesReceived(entry),
  });
  return operationOf(entry, { ip, port, name: hostOf(urlOf(url)) }, columns);
}

function leadsTo({ http_request_url, http_response_header_location }: WebRow, url: string | null | undefined): boolean {
  if (!http_response_header_location || !url) return false;
  if (http_response_header_location === url) return true;
  const [target, reached] = [urlOf(http_response_header_location, http_request_url), urlOf(url)];
  return target !== null && target.href.split('#')[0] === reached?.href.split('#')[0];
}

/** Reads requests, which probes list newest first, and links each to the one that redirected to it. */
export function readRequests(entries: readonly Fields[], events: NetworkEvents, context: HttpContext): Operation[] {
  const requests = entries.map((entry) => readRequest(entry, events, context));
  let earlier: WebRow | undefined;
  for (const { columns, depth } of requests.toReversed()) {
    const redirected = earlier !== undefined && leadsTo(earlier, columns.http_request_url);
    if (redirected) columns.http_request_redirect_from = earlier?.http_request_url;
    columns.redirect_depth = depth ?? (redirected ? (earlier?.redirect_depth ?? 0) + 1 : 0);
    earlier = columns;
  }
  return requests;
}
