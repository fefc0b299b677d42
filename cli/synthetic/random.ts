import { createHash } from 'node:crypto';

/** A seeded random generator: the same seed gives the same data on every machine. */
export interface Random {
  /** From 0 up to 1. */
  next(): number;
  chance(probability: number): boolean;
  /** A whole number; both bounds are included. */
  between(low: number, high: number): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffled<Item>(items: readonly Item[]): Item[];
  poisson(mean: number): number;
}

export function hexOf(...parts: readonly unknown[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex');
}

/** A number from 0 up to 1 that is fixed by its arguments. */
export function fractionOf(...parts: readonly unknown[]): number {
  return Number.parseInt(hexOf(...parts).slice(0, 8), 16) / 2 ** 32;
}

export function seededRandom(seed: number | string): Random {
  let state = fractionOf(seed) * 2 ** 32;
  // SplitMix32.
  function next(): number {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }
  const between = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    between,
    chance: (probability) => next() < probability,
    pick(items) {
      const item = items[between(0, items.length - 1)];
      if (item === undefined) throw new Error('There is nothing to pick from');
      return item;
    },
    shuffled: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
    poisson(mean) {
      let count = 0;
      for (let waited = -Math.log(1 - next()); waited < mean; waited -= Math.log(1 - next())) count++;
      return count;
    },
  };
}
