import type { FoldedBlocksRow } from '../platform/rows/blocks.js';

/** As the fold makes it, or as the view `blocks` gives it. */
export type BlockFacts = Omit<FoldedBlocksRow, 'is_national' | 'day' | 'folded_from' | 'row_version' | 'is_deleted'> & {
  readonly is_national?: boolean;
};

type Shared = 'event_id' | 'kind' | 'probe_cc' | 'site';
type Sums = 'n_measurements' | 'n_failed' | 'n_before' | 'n_failed_before';
type Earliest = 'started_at' | 'detected_at';
type Latest = 'last_detected_at' | 'last_blocked_at' | 'last_measured_at' | 'ended_at' | 'end_detected_at';
type Witnesses = 'witness_before' | 'witness_during' | 'witness_after';

/**
 * What an event needs of some of its blocks that are of one site, and all open or all ended. `sql/detection/tally_blocks.sql`
 * makes them of the stored blocks, so that those that have not changed stay in the database.
 */
export interface Tally extends Pick<BlockFacts, Shared | Sums | Earliest | Latest | 'is_national'> {
  readonly n_blocks: number;
  /** The most that one block has. */
  readonly n_intervals: number;
  /** The network and the observers of each block. */
  readonly asns: readonly number[];
  readonly observers: readonly number[];
  readonly targets: readonly string[];
  readonly inputs: readonly string[];
  readonly layers: readonly string[];
  readonly mechanisms: readonly string[];
  readonly categories: readonly string[];
  /** The blocks with most failures, as many as give an event its witnesses. */
  readonly leading: readonly Pick<BlockFacts, 'n_failed' | 'block_id' | Witnesses>[];
}

export function tallyOf(block: BlockFacts): Tally {
  const { event_id, kind, probe_cc, site, n_measurements, n_failed, n_before, n_failed_before, is_national } = block;
  const { started_at, detected_at, last_detected_at, last_blocked_at, last_measured_at, layers, categories } = block;
  return {
    event_id,
    kind,
    probe_cc,
    site,
    n_measurements,
    n_failed,
    n_before,
    n_failed_before,
    is_national,
    started_at,
    detected_at,
    last_detected_at,
    last_blocked_at,
    last_measured_at,
    layers,
    categories,
    ended_at: block.ended_at,
    end_detected_at: block.end_detected_at,
    n_blocks: 1,
    n_intervals: block.interval_starts.length,
    asns: [block.probe_asn],
    observers: [block.n_observers],
    targets: [block.target],
    inputs: [block.input],
    mechanisms: [block.mechanism],
    leading: [block],
  };
}
