import { sumOf } from '../platform/collections.js';
import { numberOf } from '../platform/digest.js';
import { type Block, isOpen } from './blocks/block.js';
import type { Changepoint } from './changepoints/ooni-rows.js';

/** What one unit of detection found. */
export interface Outcome {
  readonly probe_cc: string;
  /** The blocks that are new or differ at the end of the day. */
  readonly changed: readonly Block<string>[];
  /** As `openChangeOf` gives it. */
  readonly open_change: number;
  readonly changepoints: readonly Changepoint[];
  readonly compared?: readonly string[];
  readonly compared_digests?: readonly number[];
  /** What a later run needs to go on from any of its hours. */
  readonly journal?: string;
}

/** Evidence counts with the digits that it is stored with. */
function digestOfBlock(block: Block<string>): number {
  return numberOf(
    Object.entries({ ...block, evidence: Math.fround(block.evidence) }).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

/** By how much some blocks change the digest of the open ones, by which later days know that their checkpoint has changed. */
export function openChangeOf(before: readonly Block<string>[], changed: readonly Block<string>[]): number {
  const ids = new Set(changed.map(({ block_id }) => block_id));
  const replaced = before.filter(({ block_id }) => ids.has(block_id));
  return sumOf(changed.filter(isOpen), digestOfBlock) - sumOf(replaced.filter(isOpen), digestOfBlock);
}

/** What the ledger records of an outcome. */
export function recordOf({ changed, open_change, compared = [], compared_digests = [] }: Outcome): object {
  return {
    n_blocks: changed.length,
    output: sumOf(changed, digestOfBlock),
    open_change,
    compared,
    compared_digests,
  };
}
