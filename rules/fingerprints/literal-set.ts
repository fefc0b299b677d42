// The text is cut into blocks. A literal of nearly two blocks' length holds a whole block wherever it lies, so each
// block is looked up in a table of the literals' blocks, and only a hit is compared in full.
import { sieveOf } from './sieve.js';

const SHORT_BLOCK = 4;
const LONG_BLOCK = 8;
const BUCKET_BITS = 14;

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
  readonly blocks: readonly Buffer[];
  /** The first of each bucket. */
  readonly candidates: readonly (Candidate | undefined)[];
}

function wordAt(bytes: Buffer, at: number): number {
  return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24);
}

function keyAt(bytes: Buffer, at: number, block: number): number {
  return block === SHORT_BLOCK ? wordAt(bytes, at) : wordAt(bytes, at) ^ Math.imul(wordAt(bytes, at + 4), 0x05ebca6b);
}

function bucketOf(key: number): number {
  return Math.imul(key, 0x1e3779b1) >>> (32 - BUCKET_BITS);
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

  const blocks: Buffer[] = [];
  const candidates = Array<Candidate | undefined>(2 ** BUCKET_BITS).fill(undefined);
  for (const { index, bytes } of literals) {
    const start = rarestWindow(
      Array.from({ length: bytes.length - block + 1 }, (_, at) => countAt(bytes, at)),
      block,
    );
    for (let offset = start; offset < start + block; offset++) {
      const key = keyAt(bytes, offset, block);
      candidates[bucketOf(key)] = { index, bytes, offset, key, next: candidates[bucketOf(key)] };
      blocks.push(bytes.subarray(offset, offset + block));
    }
  }
  return { block, blocks, candidates };
}

function occursAt(text: Buffer, literal: Buffer, start: number): boolean {
  if (start < 0 || start + literal.length > text.length) return false;
  // Markup starts alike, so the end tells sooner.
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

/** Gives a function that finds the indexes of the literals that occur in a text. */
export function compileLiterals(texts: readonly Buffer[]): (text: Buffer) => Set<number> {
  const literals = texts.map((bytes, index) => ({ bytes, index }));
  const between = (least: number, end: number): Literal[] =>
    literals.filter(({ bytes }) => bytes.length >= least && bytes.length < end);
  const tiny = between(0, 2 * SHORT_BLOCK - 1);
  const short = tableOf(between(2 * SHORT_BLOCK - 1, 2 * LONG_BLOCK - 1), SHORT_BLOCK, literals);
  const long = tableOf(between(2 * LONG_BLOCK - 1, Infinity), LONG_BLOCK, literals);
  const sift = sieveOf([...short.blocks, ...long.blocks]);
  return (text) => {
    const found = new Set<number>();
    sift(text, (at, isLong) => confirm(isLong ? long : short, text, at, found));
    for (const { bytes, index } of tiny) if (text.includes(bytes)) found.add(index);
    return found;
  };
}
