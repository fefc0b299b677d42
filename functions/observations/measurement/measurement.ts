import { ALL_TIME, type Seconds } from '../../platform/time.js';
import { Rejection } from '../limits.js';
import { Bodies } from './bodies.js';
import { ContentDigest, idOf } from './identity.js';
import { scrubberOf } from './scrub.js';
import { asNumber, type Fields, fields, isFields, label, text, texts, time } from './values.js';

/** The base fields of a measurement in normal form, and the raw measurement. */
export interface Measurement {
  readonly raw: Fields;
  readonly keys: Fields;
  readonly annotations: Fields;
  readonly bodies: Bodies;
  /** From the content alone: the same for every copy. */
  readonly id: string;
  /** Tells apart copies that are written differently. */
  readonly spelling: number;
  readonly start: Seconds;
  /** The start time that it reported, if that was impossible and `start` replaces it. */
  readonly claimed_start?: Seconds;
  readonly input: string | null;
  readonly report_id: string;
  readonly test_name: string;
  readonly test_version: string;
  readonly software_name: string;
  readonly software_version: string;
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly probe_id: string;
  readonly session_id: string;
}

const TEST_ALIASES = new Map([
  ['stun_reachability', 'stunreachability'],
  ['psiphon_test', 'psiphon'],
  ['http_requests_test', 'http_requests'],
  ['dns_consistency_test', 'dns_consistency'],
  ['test_random_big_request_method', 'http_invalid_request_line'],
  ['test_random_invalid_field_count', 'http_invalid_request_line'],
  ['test_get_random_capitalization', 'http_header_field_manipulation'],
  ['test_put_random_capitalization', 'http_header_field_manipulation'],
  ['test_post_random_capitalization', 'http_header_field_manipulation'],
]);

function testNameOf(value: unknown): string {
  const name = label(value).toLowerCase().replace(/\W+/g, '_').slice(0, 64);
  return TEST_ALIASES.get(name) ?? name;
}

function startOf(raw: Fields): Seconds {
  const key = ['measurement_start_time', 'test_start_time', 'start_time'].find((name) => label(raw[name]) !== '');
  if (key === undefined) throw new Rejection('no_start_time', 'It has no measurement_start_time');
  const start = time(raw[key]);
  if (start !== null && start >= ALL_TIME.from && start < ALL_TIME.to) return Math.round(start * 1000) / 1000;
  const { quoted } = scrubberOf({ raw })({ quoted: label(raw[key]) });
  const written = JSON.stringify(quoted.slice(0, 40));
  throw new Rejection(
    'no_start_time',
    `Its ${key}, ${written}, is not a time from 1970 to 2104 like 2026-01-18 05:00:00`,
  );
}

/** The column holds 64 bytes. A longer identifier is replaced by its digest, so that it stays distinct. */
function probeIdOf(value: unknown): string {
  const id = label(value);
  return Buffer.byteLength(id) > 64 ? idOf(id) : id;
}

/** Reads the base fields. Throws a `Rejection` unless there are a test name and a start time. */
export function readMeasurement(raw: unknown): Measurement {
  const test_name = isFields(raw) ? testNameOf(raw.test_name) : '';
  if (!isFields(raw) || test_name === '')
    throw new Rejection('not_a_measurement', 'It is not an object with a test_name');
  const country = label(raw.probe_cc).toUpperCase();
  const annotations = fields(raw.annotations);
  const base = {
    start: startOf(raw),
    input: Array.isArray(raw.input) ? texts(raw.input).join(':') : text(raw.input),
    test_name,
    test_version: label(raw.test_version),
    software_name: label(raw.software_name),
    software_version: label(raw.software_version),
    probe_cc: /^[A-Z]{2}$/.test(country) ? country : 'ZZ',
    probe_asn: asNumber(raw.probe_asn),
    probe_id: probeIdOf(raw.probe_id),
  };
  const runStart = time(raw.test_start_time) ?? base.start;
  const resolver = [label(raw.resolver_ip), asNumber(raw.resolver_asn)];

  // Only what the probe observed counts. Collectors and converters add and change the other top-level keys.
  const bodies = new Bodies();
  const content = new ContentDigest(bodies);
  content.add([raw.test_keys, annotations, raw.test_runtime]);
  const { probe_cc, probe_asn, software_name, software_version } = base;
  return Object.assign(base, {
    raw,
    keys: fields(raw.test_keys),
    annotations,
    bodies,
    id: idOf([{ ...base, input: base.input ?? '' }, runStart, resolver, content.value]),
    spelling: content.precision,
    report_id: label(raw.report_id),
    session_id: idOf([probe_cc, probe_asn, software_name, software_version, runStart]),
  });
}
