// Pages are four fifths of the archive's bytes. JSON.parse would turn each into a string, only for it to be turned
// back into bytes to hash and match. So they are unescaped straight to bytes, and the parser gets a stand-in.
import { isUtf8 } from 'node:buffer';

const [TAB, SPACE, QUOTE, COLON, BACKSLASH, LETTER_U] = [0x09, 0x20, 0x22, 0x3a, 0x5c, 0x75];
const KEY = Buffer.from('body"');
/** Any shorter body is left to the parser. Even if it is all escapes, one this long counts as long text. */
const SHORTEST = 2048;
/** Long enough to count as long text itself. */
const STAND_IN = ' '.repeat(256);

const ESCAPED = new Uint8Array(256);
for (const [letter, byte] of ['""', '\\\\', '//', 'b\b', 'f\f', 'n\n', 'r\r', 't\t'].map((pair) => Buffer.from(pair))) {
  ESCAPED[letter ?? 0] = byte ?? 0;
}
const HEX = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

export interface Lightened {
  readonly json: Buffer;
  /** The bytes of each body, by the text that stands in for it. */
  readonly bodies: ReadonlyMap<string, Buffer>;
}

/** The code unit of four hex digits, or a negative number. */
function unitAt(json: Buffer, at: number): number {
  const [first, second] = [HEX[json[at] ?? 0] ?? -1, HEX[json[at + 1] ?? 0] ?? -1];
  return (first << 12) | (second << 8) | ((HEX[json[at + 2] ?? 0] ?? -1) << 4) | (HEX[json[at + 3] ?? 0] ?? -1);
}

/** Writes a code point in UTF-8, with U+FFFD for a lone surrogate, and returns the next place. */
function writePoint(out: Buffer, to: number, given: number): number {
  const point = given >= 0xd800 && given < 0xe000 ? 0xfffd : given;
  const more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out[to++] = more === 0 ? point : (0xff80 >> more) | (point >> (6 * more));
  for (let shift = 6 * (more - 1); shift >= 0; shift -= 6) out[to++] = 0x80 | ((point >> shift) & 0x3f);
  return to;
}

/** Unescapes the string whose text starts at `start` into the same place of `out`. Gives nothing if it is not valid. */
function unescape(json: Buffer, start: number, out: Buffer): { end: number; length: number } | undefined {
  const source = new DataView(json.buffer, json.byteOffset, json.length);
  const target = new DataView(out.buffer, out.byteOffset, out.length);
  let at = start;
  let to = start;
  // A body is followed by at least the ends of three objects, so the last three bytes are never its own.
  for (const last = json.length - 4; at <= last;) {
    const word = source.getInt32(at, true);
    target.setInt32(to, word, true);
    // The top bit of the first byte that is a quote, a backslash or a control character.
    const special =
      ((((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020)) &
        ~word &
        0x80808080) |
      0;
    if (special === 0) {
      at += 4;
      to += 4;
      continue;
    }
    const plain = (31 - Math.clz32(special & -special)) >> 3;
    at += plain;
    to += plain;
    if (json[at] === QUOTE) return { end: at, length: to - start };
    if (json[at] !== BACKSLASH) return undefined;
    const letter = json[at + 1] ?? 0;
    if (letter !== LETTER_U) {
      if ((out[to++] = ESCAPED[letter] ?? 0) === 0) return undefined;
      at += 2;
      continue;
    }
    let point = unitAt(json, at + 2);
    if (point < 0) return undefined;
    at += 6;
    const low = point >> 10 === 0x36 && json[at] === BACKSLASH && json[at + 1] === LETTER_U ? unitAt(json, at + 2) : 0;
    if (low >> 10 === 0x37) {
      point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
      at += 6;
    }
    to = writePoint(out, to, point);
  }
  return undefined;
}

/** Where the text of the next string under the key `body` starts, or -1. */
function nextBody(json: Buffer, from: number): number {
  for (let key = json.indexOf(KEY, from); key >= 0; key = json.indexOf(KEY, key + KEY.length)) {
    // A quote inside a string always follows a backslash.
    if (json[key - 1] !== QUOTE || json[key - 2] === BACKSLASH || json[key + KEY.length] !== COLON) continue;
    let at = key + KEY.length + 1;
    while (json[at] === SPACE || json[at] === TAB) at++;
    if (json[at] === QUOTE) return at + 1;
  }
  return -1;
}

/** Takes the long bodies out of a JSON text. What is left is valid exactly if the whole was. */
export function withoutLongBodies(json: Buffer): Lightened {
  const bodies = new Map<string, Buffer>();
  if (json.length < 2 * SHORTEST || !isUtf8(json)) return { json, bodies };
  const out = Buffer.allocUnsafe(json.length);
  const kept: Buffer[] = [];
  let copied = 0;
  for (let start = nextBody(json, 0); start >= 0;) {
    const body = unescape(json, start, out);
    if (!body) break;
    if (body.end - start >= SHORTEST) {
      const standIn = `body ${bodies.size}${STAND_IN}`;
      bodies.set(standIn, out.subarray(start, start + body.length));
      kept.push(json.subarray(copied, start), Buffer.from(standIn));
      copied = body.end;
    }
    start = nextBody(json, body.end + 1);
  }
  return { json: copied === 0 ? json : Buffer.concat([...kept, json.subarray(copied)]), bodies };
}
