// The text is cut into blocks. A literal of nearly two blocks' length contains a whole block at any offset, so each
// block is looked up in a table of the literals' blocks, and only a hit is compared in full.

const SHORT_BLOCK = 4;
const LONG_BLOCK = 8;
const BUCKET_BITS = 14;
/** A filter of 2^13 words stays in the processor's cache, and rejects about 99% of blocks. */
const FILTER_BITS = 13;

interface Literal {
  readonly index: number;
  readonly bytes: Buffer;
}

interface Candidate extends Literal {
  /** Where in the literal the block lies. */
  readonly offset: number;
  readonly key: number;
  readonly next: Candidate | undefined;
}

interface Table {
  readonly block: number;
  /** A Bloom filter of the candidates' keys. */
  readonly filter: Int32Array;
  /** The first of each bucket. */
  readonly candidates: readonly (Candidate | undefined)[];
}

function wordAt(bytes: Buffer, at: number): number {
  return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24);
}

function longKey(first: number, second: number): number {
  return first ^ Math.imul(second, 0x05ebca6b);
}

function keyAt(bytes: Buffer, at: number, block: number): number {
  return block === SHORT_BLOCK ? wordAt(bytes, at) : longKey(wordAt(bytes, at), wordAt(bytes, at + 4));
}

function hashOf(key: number): number {
  return Math.imul(key, 0x1e3779b1);
}

function bucketOf(key: number): number {
  return hashOf(key) >>> (32 - BUCKET_BITS);
}

/** The top bits of a hash choose a word of the filter, and the next two groups of five bits each choose a bit. */
function addTo(filter: Int32Array, hash: number): void {
  const word = hash >>> (32 - FILTER_BITS);
  filter[word] = (filter[word] ?? 0) | (1 << (hash >>> 14)) | (1 << (hash >>> 9));
}

function mayHold(filter: Int32Array, hash: number): boolean {
  const word = filter[hash >>> (32 - FILTER_BITS)] ?? 0;
  return ((word >>> (hash >>> 14)) & (word >>> (hash >>> 9)) & 1) === 1;
}

/** The start of the successive blocks that are rarest among the literals, which are a fair sample of web pages. */
function rarestWindow(counts: readonly number[], block: number): number {
  let [rarest, least, cost] = [0, Infinity, 0];
  for (let end = 0; end < counts.length; end++) {
    cost += (counts[end] ?? 0) - (end >= block ? (counts[end - block] ?? 0) : 0);
    if (end < block - 1 || cost >= least) continue;
    rarest = end - block + 1;
    least = cost;
  }
  return rarest;
}

function tableOf(literals: readonly Literal[], block: number, sample: readonly Literal[]): Table {
  const counts = new Map<number, number>();
  const countAt = (bytes: Buffer, at: number): number => counts.get(keyAt(bytes, at, block)) ?? 0;
  for (const { bytes } of sample) {
    for (let at = 0; at + block <= bytes.length; at++) counts.set(keyAt(bytes, at, block), countAt(bytes, at) + 1);
  }

  const filter = new Int32Array(2 ** FILTER_BITS);
  const candidates = Array<Candidate | undefined>(2 ** BUCKET_BITS).fill(undefined);
  for (const { index, bytes } of literals) {
    const start = rarestWindow(
      Array.from({ length: bytes.length - block + 1 }, (_, at) => countAt(bytes, at)),
      block,
    );
    for (let offset = start; offset < start + block; offset++) {
      const key = keyAt(bytes, offset, block);
      candidates[bucketOf(key)] = { index, bytes, offset, key, next: candidates[bucketOf(key)] };
      addTo(filter, hashOf(key));
    }
  }
  return { block, filter, candidates };
}

function occursAt(text: Buffer, literal: Buffer, start: number): boolean {
  if (start < 0 || start + literal.length > text.length) return false;
  // Compare from the end, since markup often has the same beginning.
  for (let at = literal.length - 1; at >= 0; at--) if (text[start + at] !== literal[at]) return false;
  return true;
}

function confirm({ block, candidates }: Table, text: Buffer, at: number, found: Set<number>): void {
  if (at + block > text.length) return;
  const key = keyAt(text, at, block);
  for (let candidate = candidates[bucketOf(key)]; candidate; candidate = candidate.next) {
    if (candidate.key === key && occursAt(text, candidate.bytes, at - candidate.offset)) found.add(candidate.index);
  }
}

function scan(short: Table, long: Table, text: Buffer, found: Set<number>): void {
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  const [shortFilter, longFilter] = [short.filter, long.filter];
  const end = text.length - (text.length % LONG_BLOCK);
  for (let at = 0; at < end; at += LONG_BLOCK) {
    const first = view.getInt32(at, true);
    const second = view.getInt32(at + SHORT_BLOCK, true);
    if (mayHold(shortFilter, hashOf(first))) confirm(short, text, at, found);
    if (mayHold(shortFilter, hashOf(second))) confirm(short, text, at + SHORT_BLOCK, found);
    if (mayHold(longFilter, hashOf(longKey(first, second)))) confirm(long, text, at, found);
  }
  confirm(short, text, end, found);
}

/** Gives a function that finds the indexes of the literals that occur in a text. */
export function compileLiterals(texts: readonly Buffer[]): (text: Buffer) => Set<number> {
  const literals = texts.map((bytes, index) => ({ bytes, index }));
  const between = (least: number, end: number): Literal[] =>
    literals.filter(({ bytes }) => bytes.length >= least && bytes.length < end);
  const tiny = between(0, 2 * SHORT_BLOCK - 1);
  const short = tableOf(between(2 * SHORT_BLOCK - 1, 2 * LONG_BLOCK - 1), SHORT_BLOCK, literals);
  const long = tableOf(between(2 * LONG_BLOCK - 1, Infinity), LONG_BLOCK, literals);
  return (text) => {
    const found = new Set<number>();
    scan(short, long, text, found);
    for (const { bytes, index } of tiny) if (text.includes(bytes)) found.add(index);
    return found;
  };
}
