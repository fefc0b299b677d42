import pLimit from 'p-limit';
import { Calendar, SHUTDOWNS, windowOf, windowsOf } from '../ledger/calendar.js';
import { votedHours } from '../ledger/voted-hours.js';
import { sql } from '../platform/assets.js';
import { queryOne } from '../platform/database/database.js';
import { groupBy, setOf } from '../platform/collections.js';
import { takeVersion } from '../platform/database/database.js';
import { isTooMuch, isTransient, TransientError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { DAY, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { together } from '../platform/together.js';
import type { Work } from './blocks/find.js';
import { plan } from './plan.js';
import { findUnrecorded, recordFailure, runDay } from './run-day.js';

export interface Detected {
  readonly days: number;
  readonly changepoints: number;
  /** The days of the range that have failed with their present inputs. */
  readonly failed: number;
  readonly remaining: number;
}

export interface Lot {
  readonly range: TimeRange;
  /** Or only `SHUTDOWNS`. */
  readonly countries: readonly string[];
  /** Whether days that failed with their present inputs get another try. */
  readonly retry: boolean;
}

const SECONDS_FOR_A_DAY = 180;
/**
 * Behind more stale days than this, the newest go first. What they find anew is declared at their start, too long ago to
 * page, and they are detected again once the days before them are.
 */
const BACKLOG_DAYS = 40;
const NEWEST_DAYS = 7;
/** In one process. A lot keeps about one core busy, and may need most of a gigabyte. */
const LOTS_AT_ONCE = 2;

/** If a day of several countries fails, each half is tried by itself, so that one bad country holds up no other. */
async function runOrSplit(services: Services, work: Work, version: number): Promise<number | undefined> {
  try {
    return await runDay(work, version);
  } catch (error) {
    if (services.signal.aborted) throw new TransientError('Detection was interrupted', { cause: error });
    if (isTransient(error) && !isTooMuch(error)) throw error;
    const { countries, day } = work;
    services.logger.error('Detection failed', { countries, day, error });
    if (countries.length === 1) return recordFailure(work, version, error).then(() => 0);
    const half = countries.length >> 1;
    const first = await runOrSplit(services, { ...work, countries: countries.slice(0, half) }, version);
    const second = await runOrSplit(services, { ...work, countries: countries.slice(half) }, version);
    return first === undefined || second === undefined ? undefined : first + second;
  }
}

/** Tier 4 for one lot: its stale days in order, each written as it is finished, for as long as there is time. */
export async function detectLot(
  services: Services,
  { range, countries, retry }: Lot,
): Promise<{ days: Seconds[]; changepoints: number }> {
  const { db } = services;
  let version = await takeVersion(db);
  const whole = windowsOf(range);
  const readStamp = async (): Promise<string> =>
    (await queryOne<{ stamp: string }>(db, sql('detection/cast_stamp'), { ...whole })).stamp;
  const stamp = await readStamp();
  const isOvertaken = async (): Promise<boolean> => (await readStamp()) !== stamp;
  const [calendar, hours] = await Promise.all([Calendar.read(db, range, countries), votedHours(db, whole)]);
  const uncast = setOf(hours.filter(({ isStale }) => isStale).map(({ hour }) => startOfDay(hour)));
  const units = calendar.units();
  // With time to spare, a day whose window is not all cast would be detected twice, the first time on part of its data.
  const isReady = (day: Seconds): boolean =>
    !uncast.some((each) => each >= windowOf(day).from && each < day - NEWEST_DAYS * DAY);
  const days = [...groupBy(units, ({ day }) => day)].filter(([day]) => isReady(day));
  const backlog = days.filter(([, own]) => own.some((unit) => calendar.stateOf(unit) === 'stale'));
  const isBehind = backlog.length > BACKLOG_DAYS && services.secondsLeft() < Infinity;
  const newest = isBehind ? days.filter(([day]) => day <= services.now()).slice(-NEWEST_DAYS) : [];
  const unrecorded = await findUnrecorded(
    db,
    units.filter((unit) => !calendar.recordOf(unit)),
  );
  const done = new Set<Seconds>();
  let changepoints = 0;
  for (const [day, own] of [...newest, ...days]) {
    const wanted = own.filter(
      (unit) => calendar.stateOf(unit) === 'stale' || (retry && calendar.stateOf(unit) === 'failed'),
    );
    if (wanted.length === 0) continue;
    if (done.size > 0 && services.secondsLeft() < SECONDS_FOR_A_DAY) break;
    if (done.has(day)) version = await takeVersion(db);
    const work = { db, calendar, day, unrecorded, isOvertaken, countries: wanted.map(({ probe_cc }) => probe_cc) };
    const found = await runOrSplit(services, work, version);
    done.add(day);
    // The days that are left stay stale, for the next round.
    if (found === undefined) break;
    changepoints += found;
    services.progress({ stage: 'detect', advance: 1 });
  }
  return { days: [...done], changepoints };
}

/** One round of tiers 3 and 4 in one process, as the workflow does it over several. */
export async function detect(services: Services, range: TimeRange, lotsAtOnce = LOTS_AT_ONCE): Promise<Detected> {
  const { lots, shutdowns, remaining: due, failed: failedCasts } = await plan(services, { range, retry: true });
  if (due === 0) return { days: 0, changepoints: 0, failed: failedCasts, remaining: 0 };
  services.progress({ stage: 'detect', advance: 0, total: due });
  const days = new Set<Seconds>();
  let changepoints = 0;
  const run = async (countries: readonly string[]): Promise<void> => {
    const lot = await detectLot(services, { range, countries, retry: true });
    for (const day of lot.days) days.add(day);
    changepoints += lot.changepoints;
  };
  const runIfTime = async (lot: readonly string[], index: number): Promise<void> => {
    if (index === 0 || services.secondsLeft() >= SECONDS_FOR_A_DAY) await run(lot);
  };
  const inTurn = pLimit(lotsAtOnce);
  await together([
    ...lots.map((lot, index) => inTurn(runIfTime, lot, index)),
    ...(shutdowns ? [run([SHUTDOWNS])] : []),
  ]);
  const { failed, remaining } = await plan(services, { range, retry: false });
  return { days: Math.max(0, days.size - failed), changepoints, failed, remaining };
}
