import { DETECTION } from '../../../rules/detection.js';
import { probeDefectSql } from '../../../rules/probe-defects.js';
import { serviceSql } from '../../../rules/services.js';
import { hourParams } from '../../ledger/steps.js';
import { IN_VOTED_HOURS, type VotedHour, votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, sumOf } from '../../platform/collections.js';
import type { Database, Params } from '../../platform/database/database.js';
import { seeing, sees } from '../../platform/database/visibility.js';
import { isTooMuch, messageOf } from '../../platform/errors.js';
import { together } from '../../platform/together.js';
import { ALL_TIME, type Seconds, type TimeRange } from '../../platform/time.js';
import { setAsideSql } from '../../queries/exclusions.js';

/** Other exclusions still count as signs of life: a network that is set aside for a day would look shut down. */
const NO_SOURCE = `(subject = 'probe' OR (since = ${ALL_TIME.from} AND until = ${ALL_TIME.to}))`;

const { slowHandshakeMs, slowFetchMs, slowFactor, cutOffTargets, promptSeconds } = DETECTION.votes;
const PARAMETERS = {
  slow_handshake: slowHandshakeMs,
  slow_fetch: slowFetchMs,
  slow_factor: slowFactor,
  cut_off_targets: cutOffTargets,
  prompt: promptSeconds,
};

const inHours = (name: string): string => votesSql(name, { in_hours: IN_VOTED_HOURS });

/** Without `countries`, all are cast. */
type Casting = TimeRange & Params & { readonly hours: readonly Seconds[]; readonly countries?: readonly string[] };

interface Cast {
  readonly written: number;
  /** The error of each country that was too much by itself. */
  readonly failures: Readonly<Record<string, string>>;
}

const ofCountries = ({ countries }: Casting): string => (countries ? 'probe_cc IN {countries:Array(String)}' : 'true');

/** One hour that is too much is split by the rows of its countries, so that a flood in one holds up no other. */
async function castOrSplit(db: Database, params: Casting): Promise<Cast> {
  const of_countries = ofCountries(params);
  const excluded = sql('detection/excluded', {
    defects: probeDefectSql(),
    set_aside: setAsideSql('analysis_web_measurement'),
  });
  try {
    const casting = sql('detection/cast_votes', { service: serviceSql(), excluded, of_countries });
    const { written = 0 } = await db.execute(casting, { ...PARAMETERS, ...params });
    return { written, failures: {} };
  } catch (error) {
    if (!isTooMuch(error) || params.hours.length > 1) throw error;
    const statement = sql('detection/country_sizes', { of_countries });
    const sizes = await db.query<{ probe_cc: string; n_rows: number }>(statement, params);
    if (sizes.length <= 1)
      return { written: 0, failures: Object.fromEntries(sizes.map(({ probe_cc }) => [probe_cc, messageOf(error)])) };
    const casts: Cast[] = [];
    for (const part of chunksOf(sizes, { weight: sumOf(sizes, ({ n_rows }) => n_rows) / 2 }, ({ n_rows }) => n_rows))
      casts.push(await castOrSplit(db, { ...params, countries: part.map(({ probe_cc }) => probe_cc) }));
    const failures = Object.fromEntries(casts.flatMap((cast) => Object.entries(cast.failures)));
    return { written: sumOf(casts, ({ written }) => written), failures };
  }
}

/** It returns the failures, and the database with its queries waiting until they see the new rows. */
async function writeVotes(db: Database, params: Casting): Promise<Pick<Cast, 'failures'> & { reader: Database }> {
  const { written, failures } = await castOrSplit(db, params);
  const of_countries = `${ofCountries(params)} AND probe_cc NOT IN {failed:Array(String)}`;
  const burying = sql('detection/bury_hours', { table: 'votes', in_hours: IN_VOTED_HOURS, of_countries });
  await db.command(burying, { ...params, failed: Object.keys(failures) });
  const allWritten = 'votes WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND row_version >= {version:UInt64}';
  const reader = written > 0 ? seeing(db, sees('count() >= {written:UInt64}', allWritten), { written }) : db;
  return { failures, reader };
}

async function writeSources(db: Database, params: Params): Promise<void> {
  const counting = sql('detection/count_sources', { set_aside: setAsideSql('measurements', NO_SOURCE) });
  await db.command(counting, { ...PARAMETERS, ...params });
  const burying = sql('detection/bury_hours', {
    table: 'source_hours',
    in_hours: IN_VOTED_HOURS,
    of_countries: 'true',
  });
  await db.command(burying, params);
}

/** The hours in which this version is the latest attempt. */
async function hoursHeld(db: Database, hours: readonly Seconds[], version: number): Promise<Seconds[]> {
  const latest = await db.query<{ start: Seconds; row_version: number }>(inHours('cast_attempts'), hourParams(hours));
  return latest.filter(({ row_version }) => row_version === version).map(({ start }) => start);
}

/**
 * Records that some hours are being cast. It returns the countries to cast, unless it is all of them, and the hours in
 * which it is not already overtaken: there its rows could replace those that the later attempt has kept.
 */
async function begin(
  db: Database,
  batch: readonly VotedHour[],
  version: number,
): Promise<{ hours: Seconds[]; countries?: string[] }> {
  const hours = batch.map(({ hour }) => hour);
  if (batch.every(({ mayKeepVotes }) => mayKeepVotes)) {
    const touched = await db.query<{ probe_cc: string }>(inHours('touched_countries'), hourParams(hours));
    const countries = touched.map(({ probe_cc }) => probe_cc);
    await db.command(inHours('begin_cast'), { ...hourParams(hours), countries, version });
    if ((await hoursHeld(db, hours, version)).length === hours.length) return { hours, countries };
  }
  await db.insert(
    'ledger_votes',
    hours.map((hour) => ({ hour, row_version: version })),
  );
  return { hours: await hoursHeld(db, hours, version) };
}

/**
 * Rebuilds some hours, or only the countries that late data has touched. The ledger says "being cast" under the
 * version, and "cast" under the one after it.
 */
export async function castBatch(db: Database, batch: readonly VotedHour[], version: number): Promise<void> {
  const { hours, countries } = await begin(db, batch, version);
  if (hours.length === 0) return;
  const params = { ...hourParams(hours), hours, countries, version };
  try {
    const [{ failures, reader }] = await together([writeVotes(db, params), writeSources(db, params)]);
    const failed = Object.keys(failures);
    const totals = await reader.query<{ start: Seconds }>(inHours('hour_totals'), { ...params, failed });
    const totalsOf = new Map(totals.map(({ start, ...own }) => [start, own]));
    const done = { failures, is_partial: countries !== undefined || failed.length > 0, row_version: version + 1 };
    await db.insert(
      'ledger_votes',
      batch.flatMap(({ hour, digest }) =>
        hours.includes(hour) ? { hour, digest, ...totalsOf.get(hour), ...done } : [],
      ),
    );
  } finally {
    await db.command(inHours('void_overtaken'), params);
  }
}
