import { DETECTION } from '../../rules/detection.js';
import { PROBE_DEFECTS } from '../../rules/probe-defects.js';
import { APP_SERVICES } from '../../rules/services.js';
import { SERVICES } from '../../rules/targets.js';
import { VOTE_DETAILS } from '../../rules/vote-details.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Seconds, TimeRange } from '../platform/time.js';

/** A digest of everything that decides how votes are built. */
export const VOTING = digestOf([DETECTION.votes, VOTE_DETAILS, PROBE_DEFECTS, SERVICES, APP_SERVICES]);

/** For the tables of tier 3 and their ledger, with `hourParams`. */
export const IN_VOTED_HOURS =
  'hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)}';

/** `failed` means with the present inputs: new inputs make a unit stale again. */
export type UnitState = 'done' | 'stale' | 'failed';

export interface VotedHour {
  readonly hour: Seconds;
  /** A digest of the current inputs. */
  readonly digest: string;
  readonly state: UnitState;
}

type Row = { readonly hour: Seconds; readonly has_failed: number } & Readonly<Record<'inputs' | 'recorded', string>>;

/** Each hour of the range that holds anything, newest first, with the state of its votes. */
export async function votedHours(db: Database, range: TimeRange): Promise<VotedHour[]> {
  const rows = await db.query<Row>(sql('ledger/vote_inputs'), { ...range });
  return rows.map(({ hour, inputs, recorded, has_failed }) => {
    const digest = `${VOTING}-${inputs}`;
    return { hour, digest, state: digest !== recorded ? 'stale' : has_failed ? 'failed' : 'done' };
  });
}
