import { parseDocument } from 'yaml';
import { LIMITS, Rejection } from '../limits.js';
import { type Fields, isFields } from '../measurement/values.js';
import { type Bytes, EntryBuffer } from './bytes.js';
import { tooLarge } from './json.js';
import { measurementOf } from './yaml-entry.js';
import { type Piece, splitLines } from './split.js';

/** The documents of a report, each from its `---` line to its `...` line or to the next document. */
async function* splitYaml(source: Bytes): AsyncGenerator<Piece> {
  const buffer = new EntryBuffer(LIMITS.yamlBytes);
  let first = 0;
  let overlong = false;
  const close = (): Piece => {
    const bytes = buffer.take();
    const piece = { line: first, bytes: overlong ? null : bytes };
    [first, overlong] = [0, false];
    return piece;
  };
  for await (const { line, bytes } of splitLines(source, { keepBlank: true })) {
    const marker = /^(---|\.\.\.)(\s|$)/.exec(bytes?.toString('latin1', 0, 4) ?? '')?.[1];
    if (marker === '---' && first > 0) yield close();
    if (marker === '---') first = line;
    if (first === 0) continue;
    if (bytes) buffer.add(bytes);
    else overlong = true;
    if (marker === '...') yield close();
  }
  if (first > 0) yield close();
}

/** Gives YAML's own types the form that they have in JSON measurements. */
function asJson(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > LIMITS.nesting) throw new Rejection('too_deep', `It is nested more than ${LIMITS.nesting} deep`);
  if (value instanceof Uint8Array) return { format: 'base64', data: Buffer.from(value).toString('base64') };
  if (value instanceof Date) return value.getTime() / 1000;
  if (Array.isArray(value) || value instanceof Set) return [...value].map((item) => asJson(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asJson(item, depth + 1)]));
}

function parse(bytes: Buffer | null): unknown {
  if (bytes === null) throw tooLarge(LIMITS.yamlBytes);
  // The parser takes about a kilobyte for each value.
  const marks = bytes.reduce(
    (sum, byte) => sum + Number(byte === 0x0a || byte === 0x2c || byte === 0x5b || byte === 0x7b),
    0,
  );
  if (marks > LIMITS.yamlValues)
    throw new Rejection('too_large', `It holds more than ${LIMITS.yamlValues} lines and values`);
  try {
    const document = parseDocument(bytes.toString(), { uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
    if (document.errors[0]) throw new Rejection('invalid_yaml', `It is not YAML (${document.errors[0].code})`);
    return asJson(document.toJS());
  } catch (error) {
    // The library throws a ReferenceError for an unknown or overused alias, and a stack overflow is a RangeError.
    if (!(error instanceof ReferenceError || error instanceof RangeError)) throw error;
    throw new Rejection('invalid_yaml', 'Its aliases or nesting cannot be read');
  }
}

export interface YamlEntry extends Piece {
  parse(): unknown;
}

/** The entries of a legacy report, whose first document is a header. */
export async function* readYamlReport(source: Bytes): AsyncGenerator<YamlEntry> {
  let header: Fields | undefined;
  for await (const piece of splitYaml(source)) {
    let document: unknown;
    let rejection: unknown;
    try {
      document = parse(piece.bytes);
    } catch (error) {
      rejection = error;
    }
    if (!header && isFields(document)) {
      header = document;
      continue;
    }
    const reportHeader = (header ??= {});
    yield {
      ...piece,
      parse() {
        if (rejection) throw rejection;
        return isFields(document) ? measurementOf(reportHeader, document) : document;
      },
    };
  }
}
