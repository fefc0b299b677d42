import { DETECTION } from '../../rules/detection.js';
import { PROBE_DEFECTS } from '../../rules/probe-defects.js';
import { APP_SERVICES } from '../../rules/services.js';
import { SERVICES } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Seconds, TimeRange } from '../platform/time.js';

const METHOD = digestOf([DETECTION.castVersion, DETECTION.votes, PROBE_DEFECTS, SERVICES, APP_SERVICES]);

/** For the tables of tier 3 and their ledger, with `hourParams`. */
export const IN_VOTED_HOURS =
  'hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)}';

export interface VotedHour {
  readonly hour: Seconds;
  /** Of the present inputs. */
  readonly digest: string;
  readonly isStale: boolean;
  /** Whether it was cast by the same method and with the same exclusions, so that only its rows can have changed. */
  readonly mayKeepVotes: boolean;
}

type Row = { readonly hour: Seconds } & Readonly<Record<'inputs' | 'shared' | 'recorded', string>>;

/** Each hour of the range that holds anything, newest first, and whether its votes must be cast again. */
export async function votedHours(db: Database, range: TimeRange): Promise<VotedHour[]> {
  const rows = await db.query<Row>(sql('detection/vote_inputs'), { ...range });
  return rows.map(({ hour, inputs, shared, recorded }) => {
    const terms = `${METHOD}-${shared}-`;
    const digest = terms + inputs;
    return { hour, digest, isStale: digest !== recorded, mayKeepVotes: recorded.startsWith(terms) };
  });
}

/** The countries that were too much to cast, in each hour. */
export function failedCasts(
  db: Database,
  range: TimeRange,
): Promise<{ probe_cc: string; hour: Seconds; day: Seconds }[]> {
  return db.query(sql('detection/failed_casts'), { ...range });
}

/** A statement of `sql/detection/` that tells by the ledger which rows of `votes` are current, between `from` and `to`. */
export function votesSql(name: string, fragments: Readonly<Record<string, string>> = {}): string {
  return sql(`detection/${name}`, { ...fragments, is_current: sql('detection/is_current') });
}

/** The same for `source_hours`. */
export function sourcesSql(name: string): string {
  return sql(`detection/${name}`, { sources: sql('detection/current_sources') });
}
