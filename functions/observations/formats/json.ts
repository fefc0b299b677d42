import { isAscii } from 'node:buffer';
import { messageOf } from '../../platform/errors.js';
import { LIMITS, Rejection } from '../limits.js';
import { fields, isFields } from '../measurement/values.js';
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

/** The fields that the collector wrote around a measurement. They are kept apart from the content, which is untrusted. */
export interface Envelope {
  readonly is_verified: string;
}

const envelopes = new WeakMap<object, Envelope>();

/** The envelope that a result of `parseEntry` came in, if it was a post. */
export const envelopeOf = (content: object): Envelope | undefined => envelopes.get(content);

/** The measurement in a JSON text: bare, or wrapped as a collector stores it or as OONI's API returns it. */
export function parseEntry(bytes: Buffer | null): unknown {
  if (bytes === null) throw tooLarge(LIMITS.entryBytes);
  const value = parseText(bytes);
  if (!isFields(value) || 'test_keys' in value) return value;
  if (typeof value.raw_measurement === 'string' && value.raw_measurement !== '') {
    const content = fields(parseText(Buffer.from(value.raw_measurement)));
    return { ...content, measurement_uid: value.measurement_uid ?? content.measurement_uid };
  }
  if (!('content' in value)) return value;
  if (value.format === 'yaml') throw new Rejection('yaml_post', 'It is a post in YAML, which lacks its report header');
  const is_verified = ['t', 'f', 'u'].find((each) => each === value.is_verified) ?? '';
  if (isFields(value.content)) envelopes.set(value.content, { is_verified });
  return value.content;
}
