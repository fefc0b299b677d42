import { partition } from 'es-toolkit';
import { sql } from '../../platform/assets.js';
import { chunksOf } from '../../platform/collections.js';
import type { Services } from '../../platform/services.js';
import { DAY, type Seconds, type TimeRange, toIso } from '../../platform/time.js';
import type { Losses, LedgerCheck, Loss, Read } from './check.js';
import { checkBlocks, checkRollUp, checkVotes } from './detection.js';
import { checkJudgments } from './judgments.js';
import { checkObservations } from './observations.js';
import { type DetachedParts, detachedParts, recordRepair } from './repairs.js';

/** One for each of the large tiers, from the lowest. */
const CHECKS: readonly LedgerCheck[] = [checkObservations, checkJudgments, checkVotes];

/** No slice is begun with less time than this left. */
const SECONDS_FOR_A_SLICE = 120;
/** Each slice pays for the query plans of all checks, so small days share one, up to this many measurements. */
const SLICE_MEASUREMENTS = 100_000;

interface ArrivalDay {
  readonly day: Seconds;
  readonly measurements: number;
}

export interface VerifyOptions {
  /** Marks units with missing rows as stale. Default: it only reports them. */
  readonly repair?: boolean;
  /** Checks only this many of the newest days of arrival. Default: all. */
  readonly newestDays?: number;
}

export interface Verification {
  readonly objects: number;
  readonly hours: number;
  readonly losses: readonly Loss[];
  /** Units that cannot be checked. A repair marks them as stale too. */
  readonly doubts: readonly Loss[];
  readonly detached: DetachedParts;
  /** The newest day that there was no time for. */
  readonly stopped_at?: string;
}

/** Like `rows missing: 480 of measurements, 960 of obs_web`. Empty if none is, and all was checked. */
export function describeLosses({ losses, stopped_at }: Pick<Verification, 'losses' | 'stopped_at'>): string {
  const totals = new Map<string, number>();
  for (const [table, count] of losses.flatMap(({ missing }) => Object.entries(missing)))
    totals.set(table, (totals.get(table) ?? 0) + count);
  const counts = [...totals].map(([table, count]) => `${count.toLocaleString('en-US')} of ${table}`);
  return [
    counts.length > 0 && `rows missing: ${counts.join(', ')}`,
    stopped_at && `no time to check ${stopped_at} or before: run \`oonipipe verify --repair\``,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Joins days, given newest first, into the ranges of arrival that are checked at once. A day is never split. */
export function slicesOf(days: readonly ArrivalDay[]): TimeRange[] {
  return chunksOf(days, { weight: SLICE_MEASUREMENTS }, ({ measurements }) => measurements).map((slice) => {
    const starts = slice.map(({ day }) => day);
    return { from: Math.min(...starts), to: Math.max(...starts) + DAY };
  });
}

/** Compares what the ledger records as done with the rows of each tier, a slice of arrivals at a time, newest first. */
export async function verify(
  { db, secondsLeft }: Pick<Services, 'db'> & Partial<Pick<Services, 'secondsLeft'>>,
  { repair = false, newestDays = Infinity }: VerifyOptions = {},
): Promise<Verification> {
  const detached = await detachedParts(db);
  const days = await db.query<ArrivalDay>(sql('verify/days'));
  const found: (readonly Loss[])[] = [];
  const checkedHours = new Set<Seconds>();
  let objects = 0;
  let stopped_at: string | undefined;
  async function note(result: Losses): Promise<void> {
    if (repair && result.losses.length > 0) await result.makeStale();
    found.push(result.losses);
  }

  for (const arrivals of slicesOf(days.slice(0, newestDays))) {
    if (secondsLeft && secondsLeft() < SECONDS_FOR_A_SLICE) {
      stopped_at = toIso(arrivals.to - DAY).slice(0, 10);
      break;
    }
    const reads = await db.query<Read>(sql('verify/reads'), { ...arrivals });
    const hours = [...new Set(reads.flatMap((read) => read.start_hours))].filter((hour) => !checkedHours.has(hour));
    for (const hour of hours) checkedHours.add(hour);
    objects += reads.length;
    for (const check of CHECKS) await note(await check(db, { arrivals, reads, hours }));
  }
  // Tiers 4 and 5 are checked in full, since they are small and an old row may be a block that is still ongoing.
  for (const check of [checkBlocks, checkRollUp]) await note(await check(db));

  const [losses, doubts] = partition(found.flat(), ({ missing }) => Object.keys(missing).length > 0);
  const result = { objects, hours: checkedHours.size, losses, doubts, detached, stopped_at };
  if (repair)
    await recordRepair(db, {
      detached: newestDays < days.length ? '' : detached.digest,
      losses: describeLosses(result),
    });
  return result;
}
