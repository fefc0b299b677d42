import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, startOfHour, type TimeRange } from '../platform/time.js';

export interface BadObject {
  readonly object_key: string;
  readonly status: 'damaged' | 'failed';
  readonly error: string;
}

export interface BadObjectFilter {
  /** Arrival hours. Default: all. */
  readonly range?: TimeRange;
  /** Only reads with this row version or a later one. Default: all. */
  readonly sinceVersion?: number;
  readonly limit: number;
}

/** Objects whose present content is damaged or could not be read, the latter first. */
export function badObjects(
  db: Database,
  { range = ALL_TIME, sinceVersion = 0, limit }: BadObjectFilter,
): Promise<BadObject[]> {
  return db.query(sql('queries/bad_objects'), {
    from: startOfHour(range.from),
    to: range.to,
    since: sinceVersion,
    limit,
  });
}
