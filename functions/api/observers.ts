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

/** A smaller share of failures is normal on any network. */
const NOTABLE_SHARE = 1 / 5;

/**
 * What the observers of one chart row found in one period. In the shares each observer has equal weight, however much
 * it measured.
 */
export interface Observers {
  readonly key: string;
  /** Null for the whole range. */
  readonly ts: Seconds | null;
  readonly n_observers: number;
  /** Observers that found it blocked at least half the time. */
  readonly n_observers_blocked: number;
  /** Observers that found it blocked at least once. */
  readonly n_affected: number;
  /** Observers that found it blocked within a block that detection has declared. */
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

export const NO_OBSERVERS: Observers = {
  ...{ key: '', ts: 0, n_observers: 0, n_observers_blocked: 0, n_affected: 0, n_declared: 0, explained_by: [] },
  ...{ blocked_share: 0, slowed_share: 0, explained_share: 0, down_share: 0, refused_share: 0, n_slow: 0 },
};

/**
 * A probe release that is defective for a target. It explains that release's failures in every country, including those
 * where too few people use it for detection to notice.
 */
export interface Defect {
  readonly target: string;
  readonly release: string;
  readonly onset: Seconds;
  readonly end: Seconds;
}

/**
 * The most defects that fit in query parameters. Any further ones explain failures only on the networks where they were
 * detected.
 */
const MAX_DEFECTS = 500;

export function readDefects(db: Database, range: TimeRange): Promise<Defect[]> {
  return db.query(sql('api/defects'), { ...range, limit: MAX_DEFECTS });
}

export interface ObserverQuery {
  readonly defects: readonly Defect[];
  /** On the table `votes`, with `measurement_start_time`. */
  readonly where: Conditions;
  /** On the view `blocks`, with the same parameters. */
  readonly places: Conditions;
  readonly range: TimeRange;
  /** The column that defines the chart's rows, and its values in them. */
  readonly key: string;
  readonly keys: readonly string[];
  readonly grains: readonly (keyof typeof GRAINS | 'all')[];
}

export function readObservers(
  db: Database,
  { where, places, range, key, keys, grains, defects }: ObserverQuery,
): Promise<Observers[]> {
  where.during({ from: startOfHour(range.from), to: range.to }, 'hour');
  const fragments = { scope: blockScopeSql(), covers: coversSql(), reaches: reachesSql() };
  const periods = grains.map((grain) => (grain === 'all' ? 'toUInt32(1)' : `toUInt32(${GRAINS[grain]})`)).join(', ');
  return db.query(sql('api/observers', { key, periods, where: String(where), places: String(places), ...fragments }), {
    ...where.params,
    ...range,
    keys,
    causes: [...DEFAULT_KINDS, 'marked_false'].sort(),
    censorship: CENSORSHIP_KINDS,
    listed: DEFAULT_KINDS,
    targets: defects.map(({ target }) => target),
    releases: defects.map(({ release }) => release),
    onsets: defects.map(({ onset }) => onset),
    ends: defects.map(({ end }) => end),
  });
}

/** One or two observers are too few for a verdict, unless detection declared a block or they met a known blockpage. */
function stateByShares(seen: Observers, verdict: Cell['verdict']): State {
  const { n_observers, n_affected, blocked_share, explained_share, down_share, refused_share } = seen;
  const isEstablished = seen.n_declared > 0 || verdict === 'blocked';
  const areEnough = n_observers >= CELL_FLOOR;
  if (blocked_share > 1 / 2 && (isEstablished || areEnough)) return isEstablished ? 'blocked' : 'likely';
  if (explained_share >= NOTABLE_SHARE && explained_share >= blocked_share) return 'explained';
  if (blocked_share >= NOTABLE_SHARE && (isEstablished || (areEnough && n_affected > 1))) return 'partly';
  if (seen.slowed_share >= NOTABLE_SHARE) return 'partly';
  if (!areEnough) return 'unclear';
  if (down_share + refused_share <= 1 / 2) return 'ok';
  return refused_share > down_share ? 'refused' : 'down';
}

/** The counts, observers and blocks of one chart row in one period. */
export interface Counted {
  readonly cell: Pick<Cell, 'verdict' | 'n_blocked' | 'n_down'>;
  readonly seen: Observers;
  readonly n_blocks: number;
}

/**
 * A row with an active block is at least `partly`, however small the block's share and whatever explains the other
 * failures.
 */
export function stateOf({ cell, seen, n_blocks }: Counted): State {
  const state = stateByShares(seen, cell.verdict);
  return n_blocks > 0 && state !== 'blocked' && state !== 'likely' ? 'partly' : state;
}

/** The sort keys of a chart's rows, the most significant first. A row with any failure comes before a row with none. */
const SEVERITY_KEYS: readonly ((row: Counted) => number)[] = [
  ({ n_blocks }) => Math.sign(n_blocks),
  ({ seen }) => seen.n_declared,
  ({ seen }) => seen.n_observers_blocked,
  ({ cell }) => Math.sign(cell.n_blocked),
  ({ cell }) => Math.sign(cell.n_down),
  ({ seen }) => seen.n_observers,
];

export function bySeverity(a: Counted, b: Counted): number {
  return SEVERITY_KEYS.reduce((order, weight) => order || weight(b) - weight(a), 0);
}
