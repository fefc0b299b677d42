// AssemblyScript. `npm run generate` compiles it for functions/observations/formats/long-bodies.ts.

/** The text is rewritten in place, this far behind its reading, so that a whole vector can be stored at once. */
export const LEAD: usize = 16;

/** Where the closing quote of the last string was. */
export let end: usize = 0;

const QUOTE: u8 = 0x22;
const BACKSLASH: u8 = 0x5c;
const LETTER_U: u8 = 0x75;

const ESCAPED = memory.data(256);
const LETTERS = memory.data<u8>([QUOTE, BACKSLASH, 0x2f, 0x62, 0x66, 0x6e, 0x72, 0x74]);
const MEANINGS = memory.data<u8>([QUOTE, BACKSLASH, 0x2f, 0x08, 0x0c, 0x0a, 0x0d, 0x09]);
for (let at: usize = 0; at < 8; at++) store<u8>(ESCAPED + load<u8>(LETTERS + at), load<u8>(MEANINGS + at));

const HEX = memory.data(256);
memory.fill(HEX, 0xff, 256);
for (let digit: usize = 0; digit < 10; digit++) store<i8>(HEX + 0x30 + digit, digit);
for (let letter: usize = 0; letter < 6; letter++) {
  store<i8>(HEX + 0x41 + letter, 10 + letter);
  store<i8>(HEX + 0x61 + letter, 10 + letter);
}

/** Where the caller puts the JSON. A zero byte must follow it, and room for one more vector. */
export const TEXT: usize = __heap_base + LEAD;

function digitAt(at: usize): i32 {
  return load<i8>(HEX + load<u8>(at));
}

/** The code unit of four hex digits, or a negative number. */
function unitAt(at: usize): i32 {
  return (digitAt(at) << 12) | (digitAt(at + 1) << 8) | (digitAt(at + 2) << 4) | digitAt(at + 3);
}

/** Writes a code point past ASCII in UTF-8, with U+FFFD for a lone surrogate, and returns the next place. */
function writePoint(to: usize, point: i32): usize {
  if (point >> 11 === 0x1b) point = 0xfffd;
  const more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  store<u8>(to++, (0xff80 >> more) | (point >> (6 * more)));
  for (let shift = 6 * (more - 1); shift >= 0; shift -= 6) store<u8>(to++, 0x80 | ((point >> shift) & 0x3f));
  return to;
}

/** Unescapes the JSON string whose text is at `start`, to `start - LEAD`. Returns its length, or -1 if it is invalid. */
export function unescape(start: usize): i32 {
  const quotes = i8x16.splat(QUOTE);
  const backslashes = i8x16.splat(BACKSLASH);
  const lastControl = i8x16.splat(0x1f);
  let at = start;
  let to = start - LEAD;
  for (;;) {
    const bytes = v128.load(at);
    v128.store(to, bytes);
    const controls = i8x16.eq(i8x16.min_u(bytes, lastControl), bytes);
    const special = i8x16.bitmask(v128.or(controls, v128.or(i8x16.eq(bytes, quotes), i8x16.eq(bytes, backslashes))));
    if (special === 0) {
      at += 16;
      to += 16;
      continue;
    }
    at += ctz(special);
    to += ctz(special);
    if (load<u8>(at) !== BACKSLASH) break;

    const escaped = load<u8>(ESCAPED + load<u8>(at + 1));
    if (escaped !== 0) {
      store<u8>(to++, escaped);
      at += 2;
      continue;
    }
    let point = inline.always(unitAt(at + 2));
    if (point < 0 || load<u8>(at + 1) !== LETTER_U) return -1;
    at += 6;
    if (point < 0x80) {
      store<u8>(to++, point);
      continue;
    }
    const low =
      point >> 10 === 0x36 && load<u8>(at) === BACKSLASH && load<u8>(at + 1) === LETTER_U ? unitAt(at + 2) : 0;
    if (low >> 10 === 0x37) {
      point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
      at += 6;
    }
    to = inline.always(writePoint(to, point));
  }
  end = at;
  return load<u8>(at) === QUOTE ? i32(to - (start - LEAD)) : -1;
}
