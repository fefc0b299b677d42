import { failureOf } from '../endpoints/failures.js';
import { type Header, headersOf } from '../endpoints/http.js';
import type { Bodies } from '../measurement/bodies.js';
import { decode, type Fields, fields, isFields, number, records, text } from '../measurement/values.js';
import type { MiddleboxRow, Nettest } from './nettest.js';

const REPLACED = JSON.stringify({ replaced: true });

function failed(hfm_failure: string): MiddleboxRow {
  return { hfm_failure, hfm_success: 0 };
}

/** The HTTP client adds `Connection` by itself. */
function linesOf(headers: readonly Header[]): Set<string> {
  return new Set(
    headers.filter(([name]) => name.toLowerCase() !== 'connection').map(([name, value]) => `${name}: ${value}`),
  );
}

function echoOf(body: string): Fields {
  try {
    return fields(JSON.parse(body));
  } catch {
    return {};
  }
}

/** What changed on the way to the helper, as JSON, or null if nothing did. */
function differenceOf(request: Fields, body: string): string | null {
  const echo = echoOf(body);
  if (!isFields(echo.headers_dict)) return REPLACED;
  const [sent, received] = [linesOf(headersOf(request)), linesOf(headersOf({ headers: echo.headers_dict }))];
  const line = text(echo.request_line);
  if (line !== null && request.method) {
    sent.add(`${text(request.method)} / HTTP/1.1`);
    received.add(line);
  }
  const removed = [...sent].filter((header) => !received.has(header)).sort();
  // A proxy adds the client's address, and only the proxy may know it.
  const added = [...received]
    .filter((header) => !sent.has(header))
    .map((header) => header.replace(/^([\w-]*(?:forwarded|-ip|client)[\w-]*): .*/is, '$1: [scrubbed]'))
    .sort();
  return removed.length + added.length > 0 ? JSON.stringify({ removed, added }) : null;
}

function rowOf(entry: Fields | undefined, bodies: Bodies): MiddleboxRow {
  if (!entry) return failed('missing_requests');
  const failure = failureOf(entry.failure);
  if (!isFields(entry.response)) return failed(failure ?? 'missing_response');
  const body = decode(bodies.of(entry.response.body).bytes);
  // The helper always echoes the request, so a complete response with no body came from a middlebox.
  if (!body && failure === null && number(entry.response.code))
    return { ...failed('missing_response_body'), hfm_diff: REPLACED };
  if (!body) return failed(failure ?? 'missing_response_body');
  const request = fields(entry.request);
  if (headersOf(request).length === 0) return failed('malformed_request');
  return { hfm_success: 1, hfm_diff: differenceOf(request, body) };
}

export const httpHeaderFieldManipulation: Nettest = ({ keys, bodies }) => ({
  middlebox: [rowOf(records(keys.requests)[0], bodies)],
});
