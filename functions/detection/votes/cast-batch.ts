import { DETECTION } from '../../../rules/detection.js';
import { probeDefectSql } from '../../../rules/probe-defects.js';
import { serviceSql } from '../../../rules/services.js';
import { spanOf } from '../../ledger/steps.js';
import type { VotedHour } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { setOf } from '../../platform/collections.js';
import type { Database, Params } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { together } from '../../platform/together.js';
import { ALL_TIME, HOUR, type Seconds, type TimeRange } from '../../platform/time.js';
import { setAsideSql } from '../../queries/exclusions.js';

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

/** As `touched_countries.sql` gives it. */
interface Survey {
  readonly by_country: Readonly<Record<string, string>>;
  readonly shared: string;
  readonly is_comparable: number;
  readonly touched: readonly string[];
}

export function rangeOf(hours: readonly Seconds[]): TimeRange {
  const { from, to } = spanOf(hours);
  return { from, to: to - 1 + HOUR };
}

async function byHour<Row>(db: Database, name: string, params: Params): Promise<Map<Seconds, Row>> {
  const rows = await db.query<{ start: Seconds }>(sql(`detection/${name}`, { in_hours: IN_HOURS }), params);
  return new Map(rows.map(({ start, ...row }) => [start, row as Row]));
}

/** The countries whose rows of tier 2 have changed in any of some hours, unless the votes of all must be cast. */
function touchedIn(batch: readonly VotedHour[], surveys: ReadonlyMap<Seconds, Survey>): string[] | undefined {
  const isAlike = ({ hour, shared, wasCast }: VotedHour): boolean =>
    wasCast && Boolean(surveys.get(hour)?.is_comparable) && surveys.get(hour)?.shared === shared;
  return batch.every(isAlike) ? setOf([...surveys.values()].flatMap(({ touched }) => touched)) : undefined;
}

/** It returns the database, with its queries waiting until they see the new rows. */
async function writeVotes(db: Database, of_countries: string, params: Params): Promise<Database> {
  const excluded = sql('detection/excluded', {
    defects: probeDefectSql(),
    set_aside: setAsideSql('analysis_web_measurement'),
  });
  const casting = sql('detection/cast_votes', { service: serviceSql(), excluded, of_countries });
  const { written = 0 } = await db.execute(casting, { ...PARAMETERS, ...params });
  await db.command(sql('detection/bury_hours', { table: 'votes', in_hours: IN_HOURS, of_countries }), params);
  const allWritten = 'votes WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND row_version >= {version:UInt64}';
  return written > 0 ? seeing(db, sees('count() >= {written:UInt64}', allWritten), { written }) : db;
}

async function writeSources(db: Database, params: Params): Promise<void> {
  const counting = sql('detection/count_sources', { set_aside: setAsideSql('measurements', NO_SOURCE) });
  await db.command(counting, { ...PARAMETERS, ...params });
  const burying = sql('detection/bury_hours', { table: 'source_hours', in_hours: IN_HOURS, of_countries: 'true' });
  await db.command(burying, params);
}

/**
 * Rebuilds some hours, or only the countries that late data has touched. The ledger says "being cast" under the
 * version, and "cast" under the one after it.
 */
export async function castBatch(db: Database, batch: readonly VotedHour[], version: number): Promise<void> {
  const hours = batch.map(({ hour }) => hour);
  const inHours = { ...rangeOf(hours), hours, version };
  const surveys = await byHour<Survey>(db, 'touched_countries', inHours);
  const countries = touchedIn(batch, surveys);
  const params = { ...inHours, countries };
  await (countries
    ? db.command(sql('detection/begin_cast', { in_hours: IN_HOURS }), params)
    : db.insert(
        'ledger_votes',
        hours.map((hour) => ({ hour, row_version: version })),
      ));
  const [reader] = await together([
    writeVotes(db, countries ? 'probe_cc IN {countries:Array(String)}' : 'true', params),
    writeSources(db, params),
  ]);
  const [tallies, rewritten] = await Promise.all([
    byHour<object>(reader, 'tally_hours', params),
    byHour<object>(db, 'rewritten_hours', params),
  ]);
  await db.insert(
    'ledger_votes',
    batch.map(({ hour, digest, shared }) => ({
      ...{ hour, digest, shared, ...tallies.get(hour), is_partial: countries !== undefined, row_version: version + 1 },
      // What was read half-written is not what any survey says.
      surveyed: rewritten.has(hour) ? {} : surveys.get(hour)?.by_country,
    })),
  );
  await db.command(sql('detection/void_overtaken', { in_hours: IN_HOURS }), params);
}
