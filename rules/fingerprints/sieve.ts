import { WASM } from './sieve-wasm.js';

/** What assembly/sieve.ts exports. */
interface Kernel extends Record<'WINDOW_BYTES' | 'FILTER_BYTES' | 'FILTERS' | 'WINDOW' | 'HITS', { value: number }> {
  readonly memory: WebAssembly.Memory;
  addShort(word: number): void;
  addLong(first: number, second: number): void;
  sift(length: number): number;
}

const kernel = new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports as unknown as Kernel;
const { buffer } = kernel.memory;
const filters = new Uint8Array(buffer, kernel.FILTERS.value, kernel.FILTER_BYTES.value);
const window = new Uint8Array(buffer, kernel.WINDOW.value, kernel.WINDOW_BYTES.value);
const hits = new Uint16Array(buffer, kernel.HITS.value, window.length / 2);
/** The filters that the kernel holds now. */
let loaded: Uint8Array | undefined;

/** Below this, looking at every place costs less than loading the filters. Headers are that short. */
const SHORTEST_SIFTED = 256;

/** Calls `visit` for each block of a text, at a multiple of its length, that may be one of those sought. */
export type Sieve = (text: Buffer, visit: (at: number, isLong: boolean) => void) => void;

/** Each block has four bytes or eight. */
export function sieveOf(blocks: readonly Buffer[]): Sieve {
  filters.fill(0);
  for (const block of blocks) {
    if (block.length === 4) kernel.addShort(block.readInt32LE());
    else kernel.addLong(block.readInt32LE(), block.readInt32LE(4));
  }
  const own = (loaded = filters.slice());
  return (text, visit) => {
    if (text.length < SHORTEST_SIFTED) {
      for (let at = 0; at < text.length; at += 4) visit(at, false);
      for (let at = 0; at < text.length; at += 8) visit(at, true);
      return;
    }
    if (loaded !== own) filters.set((loaded = own));
    for (let start = 0; start < text.length; start += window.length) {
      const length = Math.min(window.length, text.length - start);
      window.set(new Uint8Array(text.buffer, text.byteOffset + start, length));
      const count = kernel.sift(length);
      for (let at = 0; at < count; at++) {
        const hit = hits[at] ?? 0;
        visit(start + (hit & ~1), (hit & 1) === 1);
      }
    }
  };
}
