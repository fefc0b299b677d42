import { type DetectedDay, detectedDays, windowOf } from '../ledger/detected-days.js';
import { runStep, spanOf } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { isTransient, TransientError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { DAY, type Seconds, type TimeRange, toIso } from '../platform/time.js';
import { type Candidate, candidatesOf, scanSite } from './candidates.js';
import { sumOf } from './collections.js';
import { changepointsOf, type CusumRow, cusumOf } from './ooni-rows.js';
import { packHours } from './packing.js';
import { rangeOf, readSites } from './read-votes.js';
import { findShutdowns } from './shutdowns.js';
import { examine } from './surroundings.js';

export interface Detected {
  readonly days: number;
  readonly changepoints: number;
  /** The days of the range that have failed with their present inputs. */
  readonly failed: number;
  readonly remaining: number;
}

/** Days within this span share one read of their windows. At OONI's volume it fits a Lambda's time several times. */
const BATCH_SPAN = 10 * DAY;
const SECONDS_FOR_A_RETRY = 400;
/** Candidates hold votes, so they are examined and let go in lots. */
const CANDIDATES_AT_ONCE = 20_000;

async function writeDays(services: Services, days: readonly Seconds[], row_version: number): Promise<number> {
  const { db, signal } = services;
  await packHours(services, rangeOf(days));
  const reports = await findShutdowns(db, days);
  const cusums: CusumRow[] = [];
  let candidates: Candidate[] = [];
  for await (const { probe_cc, family, votes, days: wanted } of readSites(db, days)) {
    signal.throwIfAborted();
    for (const day of wanted) {
      const { from, to } = windowOf(day);
      const scanned = scanSite(
        probe_cc,
        votes.filter(({ time }) => time >= from && time < to),
      );
      candidates.push(...candidatesOf(scanned, day, family));
      cusums.push(...scanned.flatMap((series) => cusumOf(series, day)));
    }
    if (candidates.length < CANDIDATES_AT_ONCE) continue;
    reports.push(...(await examine(db, candidates)));
    candidates = [];
  }
  reports.push(...(await examine(db, candidates)));

  const tables = {
    event_detector_episodes: reports.map(({ row }) => row),
    event_detector_changepoints: reports.flatMap(changepointsOf),
    event_detector_cusums: cusums,
  };
  for (const [table, rows] of Object.entries(tables)) {
    await db.insert(
      table,
      rows.map((row) => ({ ...row, row_version })),
    );
    await db.command(sql('detection/supersede', { table }), { days, ...spanOf(days) });
  }
  return tables.event_detector_changepoints.length;
}

/** Detects some days together. If that fails for good, it tries each alone, so that one bad day holds up no other. */
async function detectDays(
  services: Services,
  days: readonly Seconds[],
): Promise<{ changepoints: number; failed: number }> {
  const { db, signal, logger } = services;
  try {
    const changepoints = await runStep({
      db,
      step: 'detect',
      async digests() {
        const present = await detectedDays(db, spanOf(days));
        return new Map(present.filter(({ day }) => days.includes(day)).map(({ day, digest }) => [day, digest]));
      },
      work: ({ version }) =>
        writeDays(services, days, version).catch((error: unknown) => {
          // A day that was only interrupted has not failed.
          throw signal.aborted ? new TransientError('Detection was interrupted', { cause: error }) : error;
        }),
    });
    return { changepoints, failed: 0 };
  } catch (error) {
    if (isTransient(error)) throw error;
    logger.error('Detection failed', { days: days.map(toIso), error });
    if (days.length === 1) return { changepoints: 0, failed: 1 };
    const each = [];
    for (const day of days) each.push(await detectDays(services, [day]));
    return { changepoints: sumOf(each, (one) => one.changepoints), failed: sumOf(each, (one) => one.failed) };
  }
}

/** The days in one state, newest first, in runs that can share a read. */
function batchesOf(days: readonly DetectedDay[], wanted: DetectedDay['state']): Seconds[][] {
  const batches: Seconds[][] = [];
  for (const { day } of days.filter(({ state }) => state === wanted)) {
    const last = batches.at(-1);
    if (last && day > (last[0] ?? day) - BATCH_SPAN) last.push(day);
    else batches.push([day]);
  }
  return batches;
}

/** One round of tier 4: the newest stale days of the range. The last round also gives failed days another try. */
export async function detect(services: Services, range: TimeRange): Promise<Detected> {
  const known = await detectedDays(services.db, range);
  const [fresh = [], ...later] = batchesOf(known, 'stale');
  const failed = batchesOf(known, 'failed');
  const remaining = later.flat().length;
  const result = { days: 0, changepoints: 0, failed: failed.flat().length, remaining };
  async function attempt(days: readonly Seconds[]): Promise<void> {
    const outcome = await detectDays(services, days);
    result.days += days.length - outcome.failed;
    result.changepoints += outcome.changepoints;
    result.failed += outcome.failed;
  }

  if (fresh.length > 0) {
    await attempt(fresh);
    services.progress({ stage: 'detect', advance: fresh.length, total: fresh.length + remaining });
  }
  for (const days of failed) {
    if (remaining > 0 || services.secondsLeft() < SECONDS_FOR_A_RETRY) break;
    result.failed -= days.length;
    await attempt(days);
  }
  return result;
}
