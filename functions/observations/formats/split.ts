import { LIMITS } from '../limits.js';
import { type Bytes, Gathering } from './bytes.js';

/** The bytes of one entry, or null if it is past the limit, and the line on which it starts. */
export interface Piece {
  readonly line: number;
  readonly bytes: Buffer | null;
}

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** Some editors end lines with a carriage return alone. Until a text shows a newline, each such return becomes one. */
export async function* withNewlines(source: Bytes): AsyncGenerator<Buffer> {
  let [hasNewline, afterReturn] = [false, false];
  for await (const chunk of source) {
    if (hasNewline || chunk.length === 0) {
      yield chunk;
      continue;
    }
    const newline = chunk.indexOf(NEWLINE);
    const head = chunk.subarray(0, newline < 0 ? chunk.length : Math.max(0, newline - 1));
    // The return that ended the last chunk has been given as this newline.
    if (afterReturn && newline === 0) yield chunk.subarray(1);
    else if (!head.includes(RETURN)) yield chunk;
    else yield Buffer.concat([head.map((byte) => (byte === RETURN ? NEWLINE : byte)), chunk.subarray(head.length)]);
    hasNewline = newline >= 0;
    afterReturn = chunk.at(-1) === RETURN;
  }
}

/** The lines of a stream, each with its newline. A line that damage cuts off is not given. */
export async function* splitLines(source: Bytes, { keepBlank = false } = {}): AsyncGenerator<Piece> {
  const gathering = new Gathering(LIMITS.entryBytes);
  let line = 1;
  let blank = !keepBlank;
  for await (const chunk of source) {
    for (let start = 0; start < chunk.length;) {
      let at = start;
      for (; blank && at < chunk.length; at++) {
        const byte = chunk[at] ?? 0;
        if (byte > SPACE) blank = false;
        if (byte !== NEWLINE) continue;
        line++;
        start = at + 1;
        if (gathering.size > 0) gathering.take();
      }
      const end = chunk.indexOf(NEWLINE, at) + 1;
      gathering.add(chunk.subarray(start, end || chunk.length));
      if (end === 0) break;
      yield { line: line++, bytes: gathering.take() };
      start = end;
      blank = !keepBlank;
    }
  }
  if (!blank && gathering.size > 0) yield { line, bytes: gathering.take() };
}

/** The objects of JSON that spans lines: one, several in a row, or a list of them. Other text is given as it is. */
export async function* splitDocuments(source: Bytes): AsyncGenerator<Piece> {
  const gathering = new Gathering(LIMITS.entryBytes);
  let [line, firstLine, depth] = [1, 0, 0];
  let [inText, escaped] = [false, false];
  for await (const chunk of source) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (byte === NEWLINE) line++;
      if (firstLine === 0) {
        if (byte <= SPACE || byte === COMMA || byte === OPEN_LIST || byte === CLOSE_LIST) continue;
        [firstLine, start] = [line, at];
      }
      if (escaped) escaped = false;
      else if (inText) {
        escaped = byte === BACKSLASH;
        inText = byte !== QUOTE;
      } else if (byte === QUOTE) inText = true;
      else if (byte === OPEN_OBJECT) depth++;
      else if ((byte === CLOSE_OBJECT && --depth <= 0) || (byte === NEWLINE && depth === 0)) {
        gathering.add(chunk.subarray(start, at + 1));
        yield { line: firstLine, bytes: gathering.take() };
        [firstLine, depth] = [0, 0];
      }
    }
    if (firstLine > 0) gathering.add(chunk.subarray(start));
  }
  if (firstLine > 0) yield { line: firstLine, bytes: gathering.take() };
}

/** An upper bound on the values in a JSON text, found without building them. */
export function countValues(json: Buffer): number {
  let values = 1;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) values++;
    else if (byte === QUOTE) for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
  }
  return values;
}
