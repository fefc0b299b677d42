import { DETECTION } from '../../../rules/detection.js';
import { probeDefectSql } from '../../../rules/probe-defects.js';
import { serviceSql } from '../../../rules/services.js';
import { surveyHours } from '../../ledger/hours.js';
import { spanOf } from '../../ledger/steps.js';
import { type VotedHour, votedHours } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf } from '../../platform/collections.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { isTooMuch } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { ALL_TIME, HOUR, type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';
import { setAsideSql } from '../../queries/exclusions.js';

/** These bound the memory of one statement: rows of tier 2, and hours. */
const AT_ONCE = { weight: 450_000, count: 1500 };
/** Up to this many hours fit in one statement at any volume, so their sizes are not asked for. */
const FEW_HOURS = 4;
const SECONDS_FOR_A_BATCH = 120;

/** Other exclusions still count as signs of life: a network that is set aside for a day would look shut down. */
const NO_SOURCE = `(subject = 'probe' OR (since = ${ALL_TIME.from} AND until = ${ALL_TIME.to}))`;

const IN_HOURS = 'hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)}';

const { slowHandshakeMs, slowFetchMs, slowFactor, cutOffTargets, promptSeconds } = DETECTION.votes;
const PARAMETERS = {
  slow_handshake: slowHandshakeMs,
  slow_fetch: slowFetchMs,
  slow_factor: slowFactor,
  cut_off_targets: cutOffTargets,
  prompt: promptSeconds,
};

function rangeOf(hours: readonly Seconds[]): TimeRange {
  const { from, to } = spanOf(hours);
  return { from, to: to - 1 + HOUR };
}

/** Rebuilds some hours. The ledger says "being cast" under the version, and "cast" under the one after it. */
async function castBatch(db: Database, batch: readonly VotedHour[], version: number): Promise<void> {
  const hours = batch.map(({ hour }) => hour);
  const params = { ...PARAMETERS, ...rangeOf(hours), hours, version };
  await db.insert(
    'ledger_votes',
    hours.map((hour) => ({ hour, row_version: version })),
  );
  const excluded = sql('detection/excluded', {
    defects: probeDefectSql(),
    set_aside: setAsideSql('analysis_web_measurement'),
  });
  const { written = 0 } = await db.execute(sql('detection/cast_votes', { service: serviceSql(), excluded }), params);
  await db.command(sql('detection/count_sources', { set_aside: setAsideSql('measurements', NO_SOURCE) }), params);
  for (const table of ['votes', 'source_hours'])
    await db.command(sql('detection/bury_hours', { table, in_hours: IN_HOURS }), params);

  const allWritten = 'votes WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND row_version >= {version:UInt64}';
  const reader = written > 0 ? seeing(db, sees('count() >= {written:UInt64}', allWritten), { written }) : db;
  const tallies = await reader.query<{ start: Seconds }>(sql('detection/tally_hours', { in_hours: IN_HOURS }), params);
  const tallyOf = new Map(tallies.map(({ start, ...tally }) => [start, tally]));
  await db.insert(
    'ledger_votes',
    batch.map(({ hour, digest }) => ({ hour, digest, ...tallyOf.get(hour), row_version: version + 1 })),
  );
}

async function batchesOf(db: Database, stale: readonly VotedHour[]): Promise<VotedHour[][]> {
  const params = { ...rangeOf(stale.map(({ hour }) => hour)) };
  const days =
    stale.length > FEW_HOURS
      ? await db.query<{ day: Seconds; n_rows: number }>(sql('detection/day_sizes'), params)
      : [];
  const sizes = new Map(days.map(({ day, n_rows }) => [day, n_rows / 24]));
  return chunksOf(stale, AT_ONCE, ({ hour }) => sizes.get(startOfDay(hour)) ?? 0);
}

/** Tier 3: casts the votes of the stale hours of a range, newest first. It returns the hours that it had no time for. */
export async function castVotes({ db, secondsLeft }: Services, range: TimeRange): Promise<Seconds[]> {
  const imported = await db.query<{ hour: Seconds }>(sql('detection/unsurveyed'), { ...range });
  if (imported.length > 0) await surveyHours(db, rangeOf(imported.map(({ hour }) => hour)));
  const version = await takeVersion(db);
  const stale = (await votedHours(db, range)).filter(({ isStale }) => isStale);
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
  return batches.flatMap((left) => left.map(({ hour }) => hour));
}
