import { surveyHours } from '../../ledger/hours.js';
import { hourParams } from '../../ledger/steps.js';
import { type VotedHour, votedHours } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy } from '../../platform/collections.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { isTooMuch } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';
import { castBatch } from './cast-batch.js';

/** These bound the memory of one statement: rows of tier 2, and hours. */
const AT_ONCE = { weight: 450_000, count: 1500 };
/** Up to this many hours fit in one statement at any volume, so their sizes are not asked for. */
const FEW_HOURS = 4;
const SECONDS_FOR_A_BATCH = 120;

async function batchesOf(db: Database, stale: readonly VotedHour[]): Promise<VotedHour[][]> {
  const params = hourParams(stale.map(({ hour }) => hour));
  const days =
    stale.length > FEW_HOURS
      ? await db.query<{ day: Seconds; n_rows: number }>(sql('detection/day_sizes'), params)
      : [];
  const sizes = new Map(days.map(({ day, n_rows }) => [day, n_rows / 24]));
  // One hour that must be cast whole would have the others of its batch cast whole too.
  return [...groupBy(stale, ({ mayKeepVotes }) => mayKeepVotes).values()]
    .flatMap((own) => chunksOf(own, AT_ONCE, ({ hour }) => sizes.get(startOfDay(hour)) ?? 0))
    .sort(([a], [b]) => (b?.hour ?? 0) - (a?.hour ?? 0));
}

/** Tier 3: casts the hours of a range that are stale or `retried`, newest first. It returns those that it had no time for. */
export async function castVotes(
  { db, secondsLeft }: Services,
  range: TimeRange,
  retried: readonly Seconds[] = [],
): Promise<Seconds[]> {
  const imported = await db.query<{ hour: Seconds }>(sql('detection/unsurveyed'), { ...range });
  if (imported.length > 0) await surveyHours(db, hourParams(imported.map(({ hour }) => hour)));
  const version = await takeVersion(db);
  const stale = (await votedHours(db, range)).filter(({ hour, isStale }) => isStale || retried.includes(hour));
  let batches = await batchesOf(db, stale);
  for (let batch = batches.shift(); batch; batch = batches.shift()) {
    try {
      await castBatch(db, batch, version);
    } catch (error) {
      if (!isTooMuch(error) || batch.length === 1) throw error;
      // What is too much of this batch would be of the others too.
      const count = Math.ceil(batch.length / 2);
      batches = [batch, ...batches].flatMap((each) => chunksOf(each, { count }));
      continue;
    }
    if (secondsLeft() < SECONDS_FOR_A_BATCH) break;
  }
  return batches.flatMap((left) => left.map(({ hour }) => hour)).sort((a, b) => b - a);
}
