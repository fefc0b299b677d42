/** The text is sampled one word in every four bytes, so a literal needs seven bytes to be sure to hold a whole sample. */
const WORD = 4;
const SHORTEST_SAMPLED = 2 * WORD - 1;
const FILTER_BITS = 18;

interface Candidate {
  readonly index: number;
  readonly literal: Buffer;
  /** Where in the literal the sampled word lies. */
  readonly offset: number;
}

function slotOf(word: number): number {
  return Math.imul(word, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

function wordsOf(literal: Buffer): number[] {
  return Array.from({ length: literal.length - WORD + 1 }, (_, offset) => literal.readInt32LE(offset));
}

/** The start of the four successive words that are rarest among the literals, which are a fair sample of web pages. */
function rarestWindow(words: readonly number[], counts: ReadonlyMap<number, number>): number {
  const costs = words
    .slice(WORD - 1)
    .map((_, start) => words.slice(start, start + WORD).reduce((sum, word) => sum + (counts.get(word) ?? 0), 0));
  return costs.indexOf(costs.reduce((least, cost) => Math.min(least, cost)));
}

function occursAt(text: Buffer, literal: Buffer, start: number): boolean {
  if (start < 0 || start + literal.length > text.length) return false;
  for (let at = 0; at < literal.length; at++) if (text[start + at] !== literal[at]) return false;
  return true;
}

/** Gives a function that finds, in one pass, the indexes of the literals that occur in a text. */
export function compileLiterals(literals: readonly Buffer[]): (text: Buffer) => Set<number> {
  const numbered = literals.map((literal, index) => ({ literal, index }));
  const short = numbered.filter(({ literal }) => literal.length < SHORTEST_SAMPLED);
  const sampled = numbered
    .filter(({ literal }) => literal.length >= SHORTEST_SAMPLED)
    .map((entry) => ({ ...entry, words: wordsOf(entry.literal) }));
  const counts = new Map<number, number>();
  for (const { words } of sampled) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);

  const filter = new Int32Array(1 << (FILTER_BITS - 5));
  const candidates = new Map<number, Candidate[]>();
  for (const { index, literal, words } of sampled) {
    const start = rarestWindow(words, counts);
    for (let offset = start; offset < start + WORD; offset++) {
      const slot = slotOf(literal.readInt32LE(offset));
      filter[slot >>> 5] = (filter[slot >>> 5] ?? 0) | (1 << slot);
      candidates.set(slot, [...(candidates.get(slot) ?? []), { index, literal, offset }]);
    }
  }

  return (text) => {
    const found = new Set<number>();
    const view = new DataView(text.buffer, text.byteOffset, text.length);
    for (let at = 0, last = text.length - WORD; at <= last; at += WORD) {
      const slot = slotOf(view.getInt32(at, true));
      if (((filter[slot >>> 5] ?? 0) & (1 << slot)) === 0) continue;
      for (const { index, literal, offset } of candidates.get(slot) ?? []) {
        if (occursAt(text, literal, at - offset)) found.add(index);
      }
    }
    for (const { literal, index } of short) if (text.includes(literal)) found.add(index);
    return found;
  };
}
