// Pages are four fifths of the archive's bytes. JSON.parse would turn each into a string, only for it to be turned
// back into bytes to hash and match. So they are unescaped straight to bytes, and the parser gets a stand-in.
import { isUtf8 } from 'node:buffer';
import { STAND_IN } from '../measurement/bodies.js';
import { WASM } from './unescape-wasm.js';

const [TAB, SPACE, QUOTE, COLON, BACKSLASH] = [0x09, 0x20, 0x22, 0x3a, 0x5c];
const KEY = Buffer.from('body"');
/** Any shorter body is left to the parser. Even if it is all escapes, one this long counts as long text. */
const SHORTEST = 2048;
/** Makes a stand-in count as long text itself. */
const PADDING = ' '.repeat(256);

/** What assembly/unescape.ts exports. */
interface Kernel extends Record<'LEAD' | 'TEXT' | 'end', { value: number }> {
  readonly memory: WebAssembly.Memory;
  unescape(start: number): number;
}

const kernel = new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports as unknown as Kernel;
const [LEAD, TEXT] = [kernel.LEAD.value, kernel.TEXT.value];
const PAGE_BYTES = 65_536;

export interface Lightened {
  readonly json: Buffer;
  /** The bytes of each body, by the text that stands in for it. */
  readonly bodies: ReadonlyMap<string, Buffer>;
}

/** Copies a text into the kernel, and returns the kernel's memory. */
function load(json: Buffer): Buffer {
  const lacking = TEXT + json.length + 2 * LEAD - kernel.memory.buffer.byteLength;
  if (lacking > 0) kernel.memory.grow(Math.ceil(lacking / PAGE_BYTES));
  const memory = Buffer.from(kernel.memory.buffer);
  memory.set(json, TEXT);
  memory[TEXT + json.length] = 0;
  return memory;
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
  const first = json.length < 2 * SHORTEST ? -1 : nextBody(json, 0);
  if (first < 0 || !isUtf8(json)) return { json, bodies };
  const memory = load(json);
  const kept: Buffer[] = [];
  let copied = 0;
  for (let start = first; start >= 0;) {
    const length = kernel.unescape(TEXT + start);
    if (length < 0) break;
    const end = kernel.end.value - TEXT;
    if (end - start >= SHORTEST) {
      const body = Buffer.allocUnsafe(length);
      memory.copy(body, 0, TEXT + start - LEAD);
      const standIn = `${STAND_IN}${bodies.size}${PADDING}`;
      bodies.set(standIn, body);
      kept.push(json.subarray(copied, start), Buffer.from(standIn));
      copied = end;
    }
    start = nextBody(json, end + 1);
  }
  return { json: copied === 0 ? json : Buffer.concat([...kept, json.subarray(copied)]), bodies };
}
