import { CENSORSHIP_KINDS, DEFAULT_KINDS } from '../../rules/event-kinds.js';
import { CELL_FLOOR } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { type Seconds, startOfHour, type TimeRange } from '../platform/time.js';
import { blockScopeSql, coversSql, reachesSql } from '../queries/block-scope.js';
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

/** A release that fails on a target in one place does so in all, also where too few use it for a block to show. */
export interface Defect {
  readonly target: string;
  readonly release: string;
  readonly onset: Seconds;
  readonly end: Seconds;
}

/** As many as fit in query parameters. The blocks of the others are still explained, each on its own network. */
const MOST_DEFECTS = 500;

export function readDefects(db: Database, range: TimeRange): Promise<Defect[]> {
  return db.query(sql('api/defects'), { ...range, limit: MOST_DEFECTS });
}

export interface ObserverQuery {
  readonly defects: readonly Defect[];
  /** On the table `votes`, with `measurement_start_time`. */
  readonly where: Conditions;
  readonly range: TimeRange;
  readonly key: string;
  readonly grain: keyof typeof GRAINS | 'all';
}

export function readObservers(
  db: Database,
  { where, range, key, grain, defects }: ObserverQuery,
): Promise<Observers[]> {
  where.during({ from: startOfHour(range.from), to: range.to }, 'hour');
  const ofBlocks = { scope: blockScopeSql(), covers: coversSql(), reaches: reachesSql() };
  const period = grain === 'all' ? '0' : GRAINS[grain];
  return db.query(sql('api/observers', { key, period, where: String(where), ...ofBlocks }), {
    ...where.params,
    ...range,
    censorship: CENSORSHIP_KINDS,
    listed: DEFAULT_KINDS,
    targets: defects.map(({ target }) => target),
    releases: defects.map(({ release }) => release),
    onsets: defects.map(({ onset }) => onset),
    ends: defects.map(({ end }) => end),
  });
}

/** One or two observers prove nothing, unless detection upholds what they saw, or it was a known blockpage. */
function stateByShares(seen: Observers, verdict: Cell['verdict']): State {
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

/** All that is known of one row in one period. */
export interface Counted {
  readonly cell: Pick<Cell, 'verdict' | 'n_blocked' | 'n_down'>;
  readonly seen: Observers;
  readonly n_blocks: number;
}

/** A block always shows, however few of the row's networks or days it touched, and whatever explains other failures. */
export function stateOf({ cell, seen, n_blocks }: Counted): State {
  const state = stateByShares(seen, cell.verdict);
  return n_blocks > 0 && state !== 'blocked' && state !== 'likely' ? 'partly' : state;
}

/** What ranks a row, the weightiest first. Any failure comes before any row that only worked. */
const GRAVITY: readonly ((row: Counted) => number)[] = [
  ({ n_blocks }) => Math.sign(n_blocks),
  ({ seen }) => seen.n_declared,
  ({ seen }) => seen.n_observers_blocked,
  ({ cell }) => Math.sign(cell.n_blocked),
  ({ cell }) => Math.sign(cell.n_down),
  ({ seen }) => seen.n_observers,
];

export function byGravity(a: Counted, b: Counted): number {
  return GRAVITY.reduce((order, weight) => order || weight(b) - weight(a), 0);
}
