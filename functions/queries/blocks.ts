import { DETECTION } from '../../rules/detection.js';
import type { BLOCK_STATUSES } from '../../rules/event-kinds.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import { DAY } from '../platform/time.js';
import { type EventFilter, paramsOf } from './events-filter.js';
import type { NewMark } from './marks.js';

/** How far back before a block to look for its earlier failure share and its first witness. */
export const BEFORE = DETECTION.events.beforeDays * DAY;

/** A row of the view `blocks`: one target on one network, from its onset to its end. Times are ISO 8601. */
export interface Block extends Omit<FoldedBlocksRow, 'is_national' | 'day' | 'row_version' | 'is_deleted'> {
  /** Its site's own failures show no block. It is named because it failed with the other sites of its event. */
  readonly is_inferred: boolean;
  /** `unmeasured` if it has not ended and nobody has measured it in the last week of the data. */
  readonly status: (typeof BLOCK_STATUSES)[number];
  /** A reviewer's mark on the block, or else on its event: `confirmed`, `false`, `unsure`, or empty. */
  readonly mark: string;
  readonly mark_note: string;
  /** When a mark of its own was last made or taken back. */
  readonly marked_at: string | null;
  /** As `kind`, but `suspected` for what only a reviewer has made `blocking`. */
  readonly detected_kind: string;
}

export interface BlockFilter extends EventFilter {
  readonly mechanisms?: readonly string[];
}

/** The latest onset first. A range selects those that overlap it. */
export function listBlocks(db: Database, filter: BlockFilter = {}): Promise<Block[]> {
  const statement = sql('queries/blocks', { is_inferred: sql('queries/is_inferred') });
  return db.query(statement, { ...paramsOf(filter), mechanisms: filter.mechanisms ?? [] });
}

export async function findBlock(db: Database, block_id: string): Promise<Block | undefined> {
  const statement = `SELECT *,\n${sql('queries/is_inferred')} AS is_inferred FROM blocks WHERE block_id = {block_id:String}`;
  const [block] = await db.query<Block>(statement, { block_id });
  return block;
}

/** Adds a reviewer's mark to the history of one block. */
export async function markBlock(
  db: Database,
  { block_id, probe_cc, probe_asn, target, input, layers, started_at, last_blocked_at }: Block,
  mark: NewMark,
): Promise<void> {
  await db.insert('block_marks', [
    { ...mark, block_id, probe_cc, probe_asn, target, input, layers, started_at, last_blocked_at },
  ]);
}
