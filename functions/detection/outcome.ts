import { sumOf } from '../platform/collections.js';
import { numberOf } from '../platform/digest.js';
import { type Block, isOpen } from './blocks/block.js';
import type { Changepoint } from './changepoints/ooni-rows.js';

/** What one unit of detection found. */
export interface Outcome {
  readonly probe_cc: string;
  /** Its checkpoint, as it was read. */
  readonly before: readonly Block<string>[];
  /** The blocks that are new or differ at the end of the day. */
  readonly changed: readonly Block<string>[];
  readonly changepoints: readonly Changepoint[];
  readonly compared?: readonly string[];
  readonly compared_digest?: number;
}

/** Evidence counts with the digits that it is stored with. */
function digestOfBlock(block: Block<string>): number {
  return numberOf(
    Object.entries({ ...block, evidence: Math.fround(block.evidence) }).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

/** By which later days know whether their checkpoint has changed. */
export function digestsOf({ before, changed }: Outcome): { n_blocks: number; output: number; open_change: number } {
  const ids = new Set(changed.map(({ block_id }) => block_id));
  const replaced = before.filter(({ block_id }) => ids.has(block_id));
  return {
    n_blocks: changed.length,
    output: sumOf(changed, digestOfBlock),
    open_change: sumOf(changed.filter(isOpen), digestOfBlock) - sumOf(replaced.filter(isOpen), digestOfBlock),
  };
}
