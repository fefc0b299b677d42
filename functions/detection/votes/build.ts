import { DETECTION } from '../../../rules/detection.js';
import { probeDefectSql } from '../../../rules/probe-defects.js';
import { serviceSql } from '../../../rules/services.js';
import { DETAIL_FRAGMENTS } from '../../../rules/vote-details.js';
import { checksumHours } from '../../ledger/hours.js';
import { isCountedSql, setAsideSql } from '../../ledger/set-aside.js';
import { hourParams } from '../../ledger/steps.js';
import { IN_VOTED_HOURS, type UnitState, type VotedHour, votedHours } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf } from '../../platform/collections.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { exceedsResourceLimit, isTransient, messageOf } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { ALL_TIME, HOUR, type Seconds, startOfDay, type TimeRange } from '../../platform/time.js';

/** These bound the memory of one statement: rows of tier 2, and hours. */
const AT_ONCE = { weight: 300_000, count: 10_000 };
const SECONDS_FOR_A_BATCH = 120;

const { slowHandshakeMs, slowFetchMs, slowFactor } = DETECTION.votes;
const PARAMETERS = {
  slow_handshake: slowHandshakeMs,
  slow_fetch: slowFetchMs,
  slow_factor: slowFactor,
  // What is uploaded later may have been measured offline, and shows nothing of a shutdown.
  prompt: HOUR,
};

/** A network or release that is only temporarily excluded still counts as active, or the exclusion would look like a shutdown. */
const NO_SOURCE = `(subject IN ('probe', 'object') OR (since = ${ALL_TIME.from} AND until = ${ALL_TIME.to}))`;

function statements(): Record<'votes' | 'source_hours', string> {
  const in_hours = sql('detection/in_hours');
  return {
    votes: sql('detection/build_votes', {
      ...DETAIL_FRAGMENTS,
      in_hours,
      service: serviceSql(),
      may_vote: `${isCountedSql()} AND NOT (${probeDefectSql()})`,
      dead_ends: sql('detection/dead_ends', { in_hours }),
      fingerprinted: sql('detection/fingerprinted', { in_hours }),
    }),
    source_hours: sql('detection/count_sources', {
      in_hours,
      set_aside: setAsideSql({ among: 'measurements', which: NO_SOURCE }),
    }),
  };
}

/** Builds some hours whole. The ledger says "being built" under the version, and "built" under the one after it. */
async function buildBatch(db: Database, batch: readonly VotedHour[], version: number): Promise<UnitState> {
  const params = { ...PARAMETERS, ...hourParams(batch.map(({ hour }) => hour)), version };
  const record = (row_version: number, fields: (hour: VotedHour) => object): Promise<void> =>
    db.insert(
      'ledger_votes',
      batch.map((each) => ({ hour: each.hour, row_version, ...fields(each) })),
    );
  await record(version, () => ({}));
  try {
    let reader = db;
    for (const [table, statement] of Object.entries(statements())) {
      const { written = 0 } = await db.execute(statement, params);
      await db.command(sql('detection/supersede_hours', { table, in_hours: IN_VOTED_HOURS }), params);
      const rows = `${table} WHERE ${IN_VOTED_HOURS} AND row_version >= {version:UInt64}`;
      if (written > 0) reader = seeing(reader, sees(`count() >= ${written}`, rows));
    }
    const totals = await reader.query<{ start: Seconds }>(
      sql('detection/hour_totals', { in_hours: IN_VOTED_HOURS }),
      params,
    );
    const totalsOf = new Map(totals.map(({ start, ...own }) => [start, own]));
    await record(version + 1, ({ hour, digest }) => ({ digest, ...totalsOf.get(hour) }));
    return 'done';
  } catch (error) {
    if (isTransient(error) && !exceedsResourceLimit(error)) throw error;
    await record(version + 1, ({ digest }) => ({ digest, error: messageOf(error) }));
    return 'failed';
  }
}

/**
 * Tier 3: builds the hours of a range that are stale, newest first, for as long as there is time. With `retry`, each hour
 * that has failed gets a statement of its own. It returns the hours as they then stand.
 */
export async function buildVotes({ db, secondsLeft }: Services, range: TimeRange, retry = true): Promise<VotedHour[]> {
  const imported = await db.query<{ hour: Seconds }>(sql('detection/imported_hours'), { ...range });
  if (imported.length > 0) await checksumHours(db, hourParams(imported.map(({ hour }) => hour)));
  const version = await takeVersion(db);
  const hours = await votedHours(db, range);
  const stale = hours.filter(({ state }) => state === 'stale');
  const failed = hours.filter(({ state }) => retry && state === 'failed');
  if (stale.length + failed.length === 0) return hours;
  const days = await db.query<{ day: Seconds; n_rows: number }>(
    sql('detection/day_sizes'),
    hourParams(stale.map(({ hour }) => hour)),
  );
  const sizes = new Map(days.map(({ day, n_rows }) => [day, n_rows / 24]));
  const batches = chunksOf(stale, AT_ONCE, ({ hour }) => sizes.get(startOfDay(hour)) ?? 0);
  const states = new Map<VotedHour, UnitState>();
  for (const batch of [...batches, ...failed.map((each) => [each])]) {
    const state = await buildBatch(db, batch, version);
    for (const each of batch) states.set(each, state);
    if (secondsLeft() < SECONDS_FOR_A_BATCH) break;
  }
  return hours.map((each) => ({ ...each, state: states.get(each) ?? each.state }));
}
