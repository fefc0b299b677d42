// AssemblyScript. `npm run generate` compiles it for rules/fingerprints/sieve.ts.
// Two Bloom filters, of four-byte and eight-byte blocks, are small enough to stay in the processor's first cache. What
// passes one is checked against a third.

const SHORT_BITS: u32 = 11;
const LONG_BITS: u32 = 13;
const RECHECK_BITS: u32 = 13;

export const WINDOW_BYTES: u32 = 16 * 1024;
export const FILTER_BYTES: u32 = 4 * ((1 << SHORT_BITS) + (1 << LONG_BITS) + (1 << RECHECK_BITS));
export const FILTERS = memory.data(FILTER_BYTES, 4);
export const WINDOW = memory.data(WINDOW_BYTES, 8);
/** Places in the window, as 16-bit numbers: at most three for each eight bytes. */
export const HITS = memory.data(WINDOW_BYTES, 2);

const LONG_FILTER = FILTERS + (4 << SHORT_BITS);
const RECHECK_FILTER = LONG_FILTER + (4 << LONG_BITS);

function shortHash(word: u32): u32 {
  return word * 0x1e3779b1;
}

function longHash(first: u32, second: u32): u32 {
  return shortHash(first) ^ (second * 0x05ebca6b);
}

function rehash(hash: u32): u32 {
  return (hash ^ (hash >>> 15)) * 0x2c1b3c6d;
}

/** A hash's top bits choose a word of the filter, and the next two fives choose a bit each. */
function add(filter: usize, bits: u32, hash: u32): void {
  const place = filter + ((hash >>> (32 - bits)) << 2);
  store<u32>(place, load<u32>(place) | (1 << (hash >>> 14)) | (1 << (hash >>> 9)));
}

/** The answer is the lowest bit. */
function mayHold(filter: usize, bits: u32, hash: u32): u32 {
  const word = load<u32>(filter + ((hash >>> (32 - bits)) << 2));
  return (word >>> (hash >>> 14)) & (word >>> (hash >>> 9));
}

export function addShort(word: u32): void {
  add(FILTERS, SHORT_BITS, shortHash(word));
  add(RECHECK_FILTER, RECHECK_BITS, rehash(shortHash(word)));
}

export function addLong(first: u32, second: u32): void {
  add(LONG_FILTER, LONG_BITS, longHash(first, second));
  add(RECHECK_FILTER, RECHECK_BITS, rehash(longHash(first, second)));
}

function recheck(hash: u32): u32 {
  return inline.always(mayHold(RECHECK_FILTER, RECHECK_BITS, rehash(hash))) & 1;
}

/** Lists the blocks of the window that a filter may hold, and returns their number. A long block's place has 1 added. */
export function sift(length: u32): u32 {
  let hits: u32 = 0;
  for (let at: u32 = 0; at < length; at += 8) {
    const first = load<u32>(at, WINDOW);
    const second = load<u32>(at, WINDOW + 4);
    const holdsFirst = inline.always(mayHold(FILTERS, SHORT_BITS, shortHash(first)));
    const holdsSecond = inline.always(mayHold(FILTERS, SHORT_BITS, shortHash(second)));
    const holdsBoth = inline.always(mayHold(LONG_FILTER, LONG_BITS, longHash(first, second)));
    if (((holdsFirst | holdsSecond | holdsBoth) & 1) === 0) continue;
    store<u16>(2 * hits, at, HITS);
    hits += holdsFirst & inline.always(recheck(shortHash(first)));
    store<u16>(2 * hits, at + 4, HITS);
    hits += holdsSecond & inline.always(recheck(shortHash(second)));
    store<u16>(2 * hits, at + 1, HITS);
    hits += holdsBoth & inline.always(recheck(longHash(first, second)));
  }
  return hits;
}
