import { ingestedHours, isDropped } from '../ledger/hours.js';
import { scoredHours } from '../ledger/scored-hours.js';
import { hourParams, IN_HOURS, readSteps } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { groupBy } from '../platform/collections.js';
import { type Database, queryColumn, queryOne, takeVersion } from '../platform/database/database.js';
import type { Services } from '../platform/services.js';
import { DAY, type Seconds, startOfDay, type TimeRange, toIso } from '../platform/time.js';

export interface DropResult {
  /** The hours that were dropped by this call. */
  readonly hours: number;
  /** The start time from which observations are kept. Null if all are. */
  readonly kept_from: string | null;
}

/** Imported rows and their tombstones have the two lowest versions. The ledger cannot bring those back. */
const READ_BY_US = 'row_version > 1';

/**
 * Deleted in this order, so that `verify` never finds a receipt without its rows, and no endpoint is scored without its
 * control. `measurements` is kept, since shutdowns are detected from it.
 */
const TABLES = {
  ledger_receipts: '1',
  obs_web: READ_BY_US,
  obs_web_ctrl: READ_BY_US,
  obs_http_middlebox: READ_BY_US,
};

/** Marks old hours as dropped, once the later tiers have everything that they need from them. */
async function markSettled(db: Database, before: Seconds, spared: TimeRange): Promise<number> {
  const version = await takeVersion(db);
  const starts = { from: 0, to: before };
  const checked = await readSteps(db, 'quality', starts);
  const recent = new Set(await queryColumn<Seconds>(db, sql('retention/recently_read'), { before, ...spared }));
  const hours = (await scoredHours(db, { starts }))
    .filter((each) => each.state === 'done' && !isDropped(each))
    .map(({ hour }) => hour)
    .filter((hour) => checked.get(hour)?.status === 'done' && !recent.has(hour));
  if (hours.length > 0) await db.command(sql('retention/mark'), { hours, version });
  return hours.length;
}

/** Deletes whatever the tables still hold of dropped hours, so it also finishes the work of a call that died. */
async function deleteMarked({ db, signal }: Services, before: Seconds): Promise<void> {
  for (const [table, ours] of Object.entries(TABLES)) {
    const held = await queryColumn<Seconds>(db, sql('retention/held_hours', { table, ours }), { before });
    // A month is a partition, and so is rewritten once.
    for (const month of groupBy(held, (hour) => toIso(hour).slice(0, 7)).values()) {
      signal.throwIfAborted();
      const dropped = (await ingestedHours(db, { starts: hourParams(month) })).filter(isDropped);
      const hours = dropped.map(({ hour }) => hour).filter((hour) => month.includes(hour));
      if (hours.length > 0)
        await db.command(sql('retention/delete', { table, ours, in_hours: IN_HOURS }), hourParams(hours));
    }
  }
}

/**
 * Drops the observations that `retention.observations_days` no longer covers. The days count back from the newest data, so
 * they do not elapse during an outage. Hours that were read during `spared`, by the database's clock, are left for a later
 * call.
 */
export async function dropObservations(
  services: Services,
  spared: TimeRange = { from: 0, to: 0 },
): Promise<DropResult> {
  const { db, config, now } = services;
  const days = config.retention.observations_days;
  if (days === undefined) return { hours: 0, kept_from: null };
  const newest = await queryOne<{ time: Seconds }>(db, sql('health/newest_arrival'), { now: Math.floor(now()) });
  const before = Math.max(0, startOfDay(newest.time) - days * DAY);
  const hours = await markSettled(db, before, spared);
  await deleteMarked(services, before);
  return { hours, kept_from: toIso(before) };
}
