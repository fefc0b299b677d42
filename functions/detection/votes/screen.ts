import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { groupBy, joined, setOf } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { DAY, type Seconds } from '../../platform/time.js';
import { type AddressRow, type Call, callsOf, type RetestRow, type ScopeRow } from './calls.js';

const { screen: SCREEN, events } = DETECTION;

interface Country {
  readonly probe_cc: string;
  /** The first hour that is asked for. */
  readonly since: Seconds;
  /** The evidence that a change needs in it. */
  readonly threshold: number;
}

/** What is worth reading of one country's day. */
export interface Screened {
  /** The ids of the services of recent events. */
  readonly followed: readonly string[];
  readonly calls: ReadonlyMap<Seconds, Call>;
}

/** Hashes, as `known.sql` and `surprised.sql` give them. */
type KnownRow = Readonly<{ probe_cc: string } & Record<'followed' | 'failing' | 'known', readonly string[]>>;
type Surprised = Readonly<Record<'services' | 'series', readonly string[]>>;

function checkpointWith(columns: string, of = 'true'): { checkpoint: string } {
  const where = `NOT is_shutdown AND probe_cc IN {countries:Array(String)} AND ${of}`;
  return { checkpoint: sql('detection/checkpoint', { columns: `${columns}, end_detected_at, is_withdrawn`, where }) };
}

const votesSince = (from: 'from' | 'eve' | 'first', where = 'true'): string =>
  votesSql('current_votes', { from: `{${from}:DateTime}`, where });

const numbers = (hashes: readonly string[]): bigint[] => hashes.map(BigInt);

const SINCE = 'hour >= transform(probe_cc, {countries:Array(String)}, {since:Array(UInt32)}, toUInt32(0))';
const SERVICE = 'cityHash64(probe_cc) + service_id';
const IS_UNKNOWN = `${SERVICE} NOT IN {known:Array(UInt64)}`;
const IN_SCOPES =
  '(cityHash64(probe_cc) IN {scopes:Array(UInt64)} OR cityHash64(probe_cc) + probe_asn IN {scopes:Array(UInt64)})';
const ADDRESS = 'cityHash64(probe_cc) + cityHash64(address)';

/** `failing` is the parameter of that name. If it is empty, planning a look at the blocks would be a third of the work. */
function surprisesIn(votes: string, failing: readonly bigint[]): string {
  const blocks = checkpointWith(
    'probe_cc, probe_asn, target, input, failure, resolvers, software_version',
    'cityHash64(probe_cc) + cityHash64(service) IN {failing:Array(UInt64)}',
  );
  return sql('detection/surprises', { votes, reach: failing.length > 0 ? sql('detection/reach', blocks) : '0' });
}

function addressesSql(): string {
  const struck = `SELECT ${ADDRESS} FROM ${votesSince('first', `${SINCE} AND vote = 'blocked'`)} AND address != '' AND layer != 'dns'`;
  return sql('detection/screen_addresses', {
    recent: votesSince('eve', `${ADDRESS} IN (${struck}) AND ${IS_UNKNOWN}`),
  });
}

export async function screen(
  db: Database,
  countries: readonly Country[],
  day: Seconds,
): Promise<Map<string, Screened>> {
  if (countries.length === 0) return new Map();
  const params = {
    countries: countries.map(({ probe_cc }) => probe_cc),
    since: countries.map(({ since }) => since),
    onsets: countries.map(({ threshold }) => Math.max(SCREEN.onset, Math.round(threshold * SCREEN.onsetPerEvidence))),
    first: Math.min(...countries.map(({ since }) => since)),
    day,
    to: day + DAY,
    window: windowOf(day).from,
    from: Math.max(0, day - (SCREEN.days - 1) * DAY),
    eve: Math.max(0, day - DAY),
    recent: Math.max(0, day - events.stageDays * DAY),
    apart: SCREEN.apartSeconds,
    surprise: SCREEN.surprise,
    lapse: SCREEN.lapse,
    onset: SCREEN.onset,
    end: SCREEN.end,
    least_repeats: Math.ceil(SCREEN.onset / SCREEN.surprise),
    failures_per_repeat: SCREEN.failuresPerRepeat,
    address_sites: SCREEN.addressSites,
  };
  const read = async <Row extends { probe_cc: string }>(statement: string, more = {}): Promise<Map<string, Row[]>> =>
    groupBy(await db.query<Row>(statement, { ...params, ...more }), ({ probe_cc }) => probe_cc);
  const checkpoint = await read<KnownRow>(
    sql('detection/known', checkpointWith('probe_cc, service, kind, has_onset, last_detected_at')),
  );
  const listed = (list: 'failing' | 'known'): bigint[] =>
    numbers(joined(checkpoint.values()).flatMap((row) => row[list]));
  const [failing, known] = [listed('failing'), listed('known')];
  const readScopes = async (): Promise<Map<string, ScopeRow[]>> => {
    const fresh = surprisesIn(votesSince('first', SINCE), failing);
    const found = await queryOne<Surprised>(db, sql('detection/surprised', { fresh }), { ...params, failing });
    if (found.services.length === 0) return new Map();
    const services = new Set(numbers(found.services));
    const own = failing.filter((service) => services.has(service));
    const all = surprisesIn(votesSince('from', `${SERVICE} IN {services:Array(UInt64)}`), own);
    return read(sql('detection/screen', { all }), {
      services: [...services],
      series: numbers(found.series),
      failing: own,
      known: known.filter((service) => services.has(service)),
    });
  };
  const readRetests = async (scopes: readonly ScopeRow[]): Promise<Map<string, RetestRow[]>> => {
    const repeating = scopes.filter((scope) => scope.repeating.length > 0);
    if (repeating.length === 0) return new Map();
    const blocked = new Set(known);
    const own = failing.filter((service) => !blocked.has(service));
    const recent = surprisesIn(votesSince('eve', `${IN_SCOPES} AND ${IS_UNKNOWN}`), own);
    return read(sql('detection/retests', { recent }), {
      countries: setOf(repeating.map(({ probe_cc }) => probe_cc)),
      scopes: numbers(repeating.map(({ scope_id }) => scope_id)),
      failing: own,
      known,
    });
  };
  const [[scopes, retests], addresses] = await Promise.all([
    readScopes().then(async (found) => [found, await readRetests(joined(found.values()))] as const),
    read<AddressRow>(addressesSql(), { known }),
  ]);
  return new Map(
    countries.map(({ probe_cc }) => [
      probe_cc,
      {
        followed: setOf(checkpoint.get(probe_cc)?.[0]?.followed ?? []),
        calls: callsOf(scopes.get(probe_cc) ?? [], retests.get(probe_cc) ?? [], addresses.get(probe_cc) ?? []),
      },
    ]),
  );
}
