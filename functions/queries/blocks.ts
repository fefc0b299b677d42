import type { BLOCK_STATUSES } from '../../rules/event-kinds.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import { type EventFilter, paramsOf } from './events.js';

/** A row of the view `blocks`: one target on one network, from its onset to its end. Times are ISO 8601. */
export interface Block extends Omit<FoldedBlocksRow, 'is_national' | 'day' | 'row_version' | 'is_deleted'> {
  /** `unmeasured` if it has not ended and nobody has measured it in the last week of the data. */
  readonly status: (typeof BLOCK_STATUSES)[number];
}

export interface BlockFilter extends EventFilter {
  readonly mechanisms?: readonly string[];
}

/** The latest onset first. A range selects those that overlap it. */
export function listBlocks(db: Database, filter: BlockFilter = {}): Promise<Block[]> {
  return db.query(sql('detection/blocks'), { ...paramsOf(filter), mechanisms: filter.mechanisms ?? [] });
}
