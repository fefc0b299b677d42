// An entry of a YAML report is put in the form that OONI's conversion to JSON gives it, so that both have one identity.
import { binary, decode, type Fields, fields, isFields, label, list } from '../measurement/values.js';

const BASE_KEYS = new Set(
  `annotations backend_version data_format_version input input_hashes measurement_start_time options probe_asn probe_cc
  probe_city probe_ip report_id software_name software_version start_time test_helpers test_name test_runtime
  test_start_time test_started test_version`.split(/\s+/),
);

/** The tests whose requests the conversion rewrote, under any of their old names. */
const HTTP_TESTS = /http|capitalization/i;

function wholeSeconds(time: unknown): unknown {
  return typeof time === 'number' ? Math.floor(time) : time;
}

/** A request or response, with the first value of each header by its name, and its body as text without NULs. */
function convertedMessage(message: unknown): unknown {
  if (!isFields(message)) return message;
  const { headers, body } = message;
  const bytes = binary(body);
  const page = bytes ? decode(bytes) : body;
  const firstValues = list(headers)
    .map(list)
    .map(([name, values]) => [name, list(values)[0] ?? values]);
  return {
    ...message,
    headers: Array.isArray(headers)
      ? Object.fromEntries(firstValues.filter(([name]) => typeof name === 'string'))
      : headers,
    body: typeof page === 'string' ? page.replaceAll('\0', '') : page,
  };
}

function convertedExchange(exchange: unknown): unknown {
  if (!isFields(exchange)) return exchange;
  const request = fields(convertedMessage(exchange.request));
  const { url } = request;
  // `shttp://` is plain HTTP through Tor.
  const throughTor = typeof url === 'string' &&
    url.startsWith('shttp://') && { url: url.slice(1), tor: { ...fields(request.tor), is_tor: true } };
  return { ...exchange, request: { ...request, ...throughTor }, response: convertedMessage(exchange.response) };
}

/** Joins an entry and its report's header into today's base format. */
export function measurementOf(header: Fields, document: Fields): Fields {
  const { report, ...rest } = document;
  const entry = { ...rest, ...fields(report) };
  if (isFields(entry.test_keys))
    return { ...entry, ...header, test_start_time: entry.test_start_time ?? header.test_start_time };
  const all = Object.entries({ ...entry, ...header });
  const base = Object.fromEntries(all.filter(([key]) => BASE_KEYS.has(key)));
  const test_keys = Object.fromEntries(all.filter(([key]) => !BASE_KEYS.has(key)));
  if (HTTP_TESTS.test(label(base.test_name)) && Array.isArray(test_keys.requests))
    test_keys.requests = test_keys.requests.map(convertedExchange);
  // These reports call the start of the run `start_time`, and the start of an entry `test_start_time`.
  const runStart = header.start_time ?? entry.start_time ?? header.test_start_time;
  const start = entry.measurement_start_time ?? entry.test_start_time ?? entry.test_started ?? runStart;
  return { ...base, test_keys, measurement_start_time: wholeSeconds(start), test_start_time: wholeSeconds(runStart) };
}
