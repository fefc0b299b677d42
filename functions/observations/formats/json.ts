import { isAscii } from 'node:buffer';
import { messageOf } from '../../platform/errors.js';
import { LIMITS, Rejection } from '../limits.js';
import type { Parsed } from '../measurement/measurement.js';
import { fields, isFields } from '../measurement/values.js';
import { withoutLongBodies } from './long-bodies.js';
import { countValues } from './split.js';

export function tooLarge(limit: number): Rejection {
  return new Rejection('too_large', `It is larger than ${limit / 2 ** 20} MiB`);
}

const TEXT_OR_NON_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g;

/** Python, in which old probes and most conversion scripts are written, puts NaN and Infinity in JSON. They become null. */
function parseWithNonFinite(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    if (!/NaN|Infinity/.test(json)) throw error;
    return JSON.parse(json.replace(TEXT_OR_NON_FINITE, (_, text?: string) => text ?? 'null'));
  }
}

function parseText(bytes: Buffer): unknown {
  if (bytes.length > 2 * LIMITS.values && countValues(bytes) > LIMITS.values) {
    throw new Rejection('too_large', `It holds more than ${LIMITS.values} values`);
  }
  // ASCII needs no decoding. Files that were joined keep their byte-order marks.
  const json = isAscii(bytes) ? bytes.toString('latin1') : bytes.toString().replace(/^\ufeff/, '');
  try {
    return parseWithNonFinite(json);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const isCutOff = /end of JSON/.test(messageOf(error)) || Number(position) >= json.trimEnd().length;
    const where = position === undefined ? '' : `, from character ${Number(position) + 1}`;
    throw new Rejection('invalid_json', isCutOff ? 'Its JSON is cut off' : `It is not JSON${where}`);
  }
}

function parse(bytes: Buffer): Parsed {
  const { json, bodies } = withoutLongBodies(bytes);
  try {
    return { value: parseText(json), bodies };
  } catch (error) {
    if (json === bytes) throw error;
    // The message must give a place in the text as it was written.
    return { value: parseText(bytes) };
  }
}

/** The measurement in a JSON text: bare, or wrapped as a collector stores it or as OONI's API returns it. */
export function parseEntry(bytes: Buffer | null): Parsed {
  if (bytes === null) throw tooLarge(LIMITS.entryBytes);
  const parsed = parse(bytes);
  const { value } = parsed;
  if (!isFields(value) || 'test_keys' in value) return parsed;
  if (typeof value.raw_measurement === 'string' && value.raw_measurement !== '') {
    const inner = parse(Buffer.from(value.raw_measurement));
    return { ...inner, value: { measurement_uid: value.measurement_uid, ...fields(inner.value) } };
  }
  if (!('content' in value)) return parsed;
  if (value.format === 'yaml') throw new Rejection('yaml_post', 'It is a post in YAML, which lacks its report header');
  return { ...parsed, value: value.content };
}
