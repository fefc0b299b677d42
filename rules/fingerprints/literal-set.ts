// The text is cut into blocks. A literal of nearly two blocks' length holds a whole block wherever it lies, so each
// block is looked up in a table of the literals' blocks, and only a hit is compared in full.

const SHORT_BLOCK = 4;
const LONG_BLOCK = 8;
const SLOT_SHIFT = 13;
const BUCKET_SHIFT = 18;

interface Literal {
  readonly index: number;
  readonly bytes: Buffer;
}

interface Candidate extends Literal {
  /** Where in the literal the block lies. */
  readonly offset: number;
  readonly hash: number;
  readonly next: Candidate | undefined;
}

interface Table {
  /** A word for each bucket, with a bit set for each candidate in it: small enough to stay in the processor's cache. */
  readonly filter: Int32Array;
  readonly candidates: readonly (Candidate | undefined)[];
}

function shortHash(word: number): number {
  return Math.imul(word, 0x1e3779b1);
}

function longHash(first: number, second: number): number {
  return shortHash(first) ^ Math.imul(second, 0x05ebca6b);
}

function mayHold({ filter }: Table, hash: number): number {
  return ((filter[hash >>> BUCKET_SHIFT] ?? 0) >> (hash >> SLOT_SHIFT)) & 1;
}

function hashesOf(bytes: Buffer, block: number): number[] {
  return Array.from({ length: bytes.length - block + 1 }, (_, at) =>
    block === SHORT_BLOCK
      ? shortHash(bytes.readInt32LE(at))
      : longHash(bytes.readInt32LE(at), bytes.readInt32LE(at + 4)),
  );
}

/** The start of the successive blocks that are rarest among the literals, which are a fair sample of web pages. */
function rarestWindow(counts: readonly number[], block: number): number {
  const costs = counts
    .slice(block - 1)
    .map((_, start) => counts.slice(start, start + block).reduce((sum, count) => sum + count));
  return costs.indexOf(costs.reduce((least, cost) => Math.min(least, cost)));
}

function tableOf(literals: readonly Literal[], block: number): Table {
  const hashed = literals.map((literal) => ({ ...literal, hashes: hashesOf(literal.bytes, block) }));
  const counts = new Map<number, number>();
  for (const { hashes } of hashed) for (const hash of hashes) counts.set(hash, (counts.get(hash) ?? 0) + 1);

  const filter = new Int32Array(2 ** (32 - BUCKET_SHIFT));
  const candidates = Array<Candidate | undefined>(filter.length).fill(undefined);
  for (const { index, bytes, hashes } of hashed) {
    const start = rarestWindow(
      hashes.map((hash) => counts.get(hash) ?? 0),
      block,
    );
    for (const [step, hash] of hashes.slice(start, start + block).entries()) {
      const bucket = hash >>> BUCKET_SHIFT;
      filter[bucket] = (filter[bucket] ?? 0) | (1 << (hash >> SLOT_SHIFT));
      candidates[bucket] = { index, bytes, hash, offset: start + step, next: candidates[bucket] };
    }
  }
  return { filter, candidates };
}

function occursAt(text: Buffer, literal: Buffer, start: number): boolean {
  if (start < 0 || start + literal.length > text.length) return false;
  // Markup starts alike, so the end tells sooner.
  for (let at = literal.length - 1; at >= 0; at--) if (text[start + at] !== literal[at]) return false;
  return true;
}

function confirm({ candidates }: Table, hash: number, text: Buffer, at: number, found: Set<number>): void {
  for (let candidate = candidates[hash >>> BUCKET_SHIFT]; candidate; candidate = candidate.next) {
    if (candidate.hash === hash && occursAt(text, candidate.bytes, at - candidate.offset)) found.add(candidate.index);
  }
}

/**
 * The next long block that either filter may hold, or a place past `end`. Most of the matcher's time is spent here, so
 * the two hashes and `mayHold` are written out, and the loop calls nothing.
 */
function nextHit(view: DataView, from: number, end: number, short: Int32Array, long: Int32Array): number {
  let at = from;
  for (; at <= end; at += 8) {
    const word = view.getInt32(at + 4, true);
    const first = Math.imul(view.getInt32(at, true), 0x1e3779b1);
    const second = Math.imul(word, 0x1e3779b1);
    const both = first ^ Math.imul(word, 0x05ebca6b);
    // A shift of 18 leaves an index within the filter.
    const bits =
      ((short[first >>> 18] as number) >> (first >> 13)) | ((short[second >>> 18] as number) >> (second >> 13));
    if ((bits | ((long[both >>> 18] as number) >> (both >> 13))) & 1) break;
  }
  return at;
}

function scan(text: Buffer, short: Table, long: Table): Set<number> {
  const found = new Set<number>();
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  const end = text.length - LONG_BLOCK;
  let at = 0;
  for (; (at = nextHit(view, at, end, short.filter, long.filter)) <= end; at += LONG_BLOCK) {
    const first = view.getInt32(at, true);
    const second = view.getInt32(at + SHORT_BLOCK, true);
    if (mayHold(short, shortHash(first))) confirm(short, shortHash(first), text, at, found);
    if (mayHold(short, shortHash(second))) confirm(short, shortHash(second), text, at + SHORT_BLOCK, found);
    if (mayHold(long, longHash(first, second))) confirm(long, longHash(first, second), text, at, found);
  }
  if (at + SHORT_BLOCK <= text.length) confirm(short, shortHash(view.getInt32(at, true)), text, at, found);
  return found;
}

/** Gives a function that finds the indexes of the literals that occur in a text. */
export function compileLiterals(texts: readonly Buffer[]): (text: Buffer) => Set<number> {
  const literals = texts.map((bytes, index) => ({ bytes, index }));
  const holds = ({ bytes }: Literal, block: number): boolean => bytes.length >= 2 * block - 1;
  const long = tableOf(
    literals.filter((literal) => holds(literal, LONG_BLOCK)),
    LONG_BLOCK,
  );
  const short = tableOf(
    literals.filter((literal) => holds(literal, SHORT_BLOCK) && !holds(literal, LONG_BLOCK)),
    SHORT_BLOCK,
  );
  const tiny = literals.filter((literal) => !holds(literal, SHORT_BLOCK));
  return (text) => {
    const found = scan(text, short, long);
    for (const { bytes, index } of tiny) if (text.includes(bytes)) found.add(index);
    return found;
  };
}
