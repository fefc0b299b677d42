import { CENSORSHIP_KINDS } from '../../rules/event-kinds.js';
import { CELL_FLOOR } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { type Seconds, startOfHour, type TimeRange } from '../platform/time.js';
import type { Cell } from './cells.js';
import type { Conditions } from './conditions.js';
import { GRAINS } from './parameters.js';

export const STATES = ['blocked', 'likely', 'partly', 'explained', 'refused', 'down', 'ok', 'unclear'] as const;
export type State = (typeof STATES)[number];

/** Less than this is within the failures that any network has. */
const NOTABLE_SHARE = 1 / 5;

/** What the observers of one row found in one period. The shares are of their voices. */
export interface Observers {
  readonly key: string;
  readonly ts: Seconds;
  readonly n_observers: number;
  /** Those that found it blocked at least half the time. */
  readonly n_observers_blocked: number;
  /** Those that ever did. */
  readonly n_affected: number;
  /** Those that did within a block that detection upholds. */
  readonly n_declared: number;
  /** Measurements that worked, far slower than the others of their session. */
  readonly n_slow: number;
  readonly blocked_share: number;
  readonly slowed_share: number;
  readonly explained_share: number;
  readonly down_share: number;
  readonly refused_share: number;
  readonly explained_by: readonly string[];
}

export const NOBODY: Observers = {
  ...{ key: '', ts: 0, n_observers: 0, n_observers_blocked: 0, n_affected: 0, n_declared: 0, explained_by: [] },
  ...{ blocked_share: 0, slowed_share: 0, explained_share: 0, down_share: 0, refused_share: 0, n_slow: 0 },
};

export interface ObserverQuery {
  /** On the table `votes`, with `measurement_start_time`. */
  readonly where: Conditions;
  readonly range: TimeRange;
  readonly key: string;
  readonly grain: keyof typeof GRAINS | 'all';
}

export function readObservers(db: Database, { where, range, key, grain }: ObserverQuery): Promise<Observers[]> {
  where.during({ from: startOfHour(range.from), to: range.to }, 'hour');
  return db.query(sql('api/observers', { key, period: grain === 'all' ? '0' : GRAINS[grain], where: String(where) }), {
    ...where.params,
    ...range,
    censorship: CENSORSHIP_KINDS,
  });
}

/** One or two observers prove nothing, unless detection upholds what they saw, or it was a known blockpage. */
export function stateOf(seen: Observers, { verdict }: Pick<Cell, 'verdict'>): State {
  const { n_observers, n_affected, blocked_share, explained_share, down_share, refused_share } = seen;
  const isUpheld = seen.n_declared > 0 || verdict === 'blocked';
  const areEnough = n_observers >= CELL_FLOOR;
  if (blocked_share > 1 / 2 && (isUpheld || areEnough)) return isUpheld ? 'blocked' : 'likely';
  if (explained_share >= NOTABLE_SHARE && explained_share >= blocked_share) return 'explained';
  if (blocked_share >= NOTABLE_SHARE && (isUpheld || (areEnough && n_affected > 1))) return 'partly';
  if (seen.slowed_share >= NOTABLE_SHARE) return 'partly';
  if (!areEnough) return 'unclear';
  if (down_share + refused_share <= 1 / 2) return 'ok';
  return refused_share > down_share ? 'refused' : 'down';
}

/** Those in upheld blocks first, then what enough observers saw blocked, then the most observed. */
export function byGravity(a: Observers, b: Observers): number {
  const corroborated = ({ n_observers_blocked: n }: Observers): number => (n >= CELL_FLOOR ? n : 0);
  return b.n_declared - a.n_declared || corroborated(b) - corroborated(a) || b.n_observers - a.n_observers;
}
