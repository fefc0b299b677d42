import { LIMITS } from '../limits.js';
import { type Bytes, EntryBuffer } from './bytes.js';

/** The bytes of one entry, or null if it is past the limit, and the line on which it starts. */
export interface Piece {
  readonly line: number;
  readonly bytes: Buffer | null;
}

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x3a, 0x5c];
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
    // The carriage return that ended the last chunk was already yielded as this newline.
    if (afterReturn && newline === 0) yield chunk.subarray(1);
    else if (!head.includes(RETURN)) yield chunk;
    else yield Buffer.concat([head.map((byte) => (byte === RETURN ? NEWLINE : byte)), chunk.subarray(head.length)]);
    hasNewline = newline >= 0;
    afterReturn = chunk.at(-1) === RETURN;
  }
}

/** Yields the lines of a stream, each with its newline. A line that is cut off by damage is dropped. */
export async function* splitLines(source: Bytes, { keepBlank = false } = {}): AsyncGenerator<Piece> {
  const buffer = new EntryBuffer(LIMITS.entryBytes);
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
        if (buffer.size > 0) buffer.take();
      }
      const end = chunk.indexOf(NEWLINE, at) + 1;
      buffer.add(chunk.subarray(start, end || chunk.length));
      if (end === 0) break;
      yield { line: line++, bytes: buffer.take() };
      start = end;
      blank = !keepBlank;
    }
  }
  if (!blank && buffer.size > 0) yield { line, bytes: buffer.take() };
}

/** Follows the layout of a document, to tell where it was cut off and the next one begins. */
class Layout {
  /** The last two bytes that were not blank. */
  #last = 0;
  #beforeLast = 0;
  #indent = 0;
  #indentAbove = 0;
  #isInMargin = true;
  /** The indentation of the document's top-level keys, once one has begun a line. */
  #keyIndent = 0;

  /** Takes the next byte, and says whether it begins the first key of another document, whose brace ended the line above. */
  showsNextDocument(byte: number, depth: number): boolean {
    if (depth === 0) this.#keyIndent = 0;
    if (byte === NEWLINE) {
      if (!this.#isInMargin) this.#indentAbove = this.#indent;
      [this.#indent, this.#isInMargin] = [0, true];
    } else if (byte <= SPACE && this.#isInMargin) this.#indent++;
    if (byte <= SPACE) return false;
    const isFirstKey = this.#isInMargin && byte === QUOTE && this.#last === OPEN_OBJECT;
    const beforeBrace = this.#beforeLast;
    this.#beforeLast = this.#last;
    this.#last = byte;
    this.#isInMargin = false;
    if (!isFirstKey) return false;
    const isMisplaced = depth > 1 && beforeBrace !== COLON && beforeBrace !== COMMA && beforeBrace !== OPEN_LIST;
    // In a file edited by hand, the keys of a nested object may be level with its name.
    const isLevelValue = beforeBrace === COLON && this.#indent === this.#indentAbove;
    const isNext = isMisplaced || (this.#keyIndent > 0 && this.#indent <= this.#keyIndent && !isLevelValue);
    if (isNext || depth === 1) this.#keyIndent = this.#indent;
    return isNext;
  }
}

/** The objects of JSON that spans lines: one, several in a row, or a list of them. Other text is given as it is. */
export async function* splitDocuments(source: Bytes): AsyncGenerator<Piece> {
  const buffer = new EntryBuffer(LIMITS.entryBytes);
  const layout = new Layout();
  let [line, firstLine, depth] = [1, 0, 0];
  let [inText, escaped] = [false, false];
  for await (const chunk of source) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      // A JSON string cannot span lines, so one that seems to was truncated.
      if (byte === NEWLINE) [line, inText, escaped] = [line + 1, false, false];
      if (layout.showsNextDocument(byte, depth)) {
        buffer.add(chunk.subarray(start, at));
        yield { line: firstLine, bytes: buffer.take() };
        buffer.add(Buffer.of(OPEN_OBJECT));
        [firstLine, start, depth] = [line - 1, at, 1];
      }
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
        buffer.add(chunk.subarray(start, at + 1));
        yield { line: firstLine, bytes: buffer.take() };
        [firstLine, depth] = [0, 0];
      }
    }
    if (firstLine > 0) buffer.add(chunk.subarray(start));
  }
  if (firstLine > 0) yield { line: firstLine, bytes: buffer.take() };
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
