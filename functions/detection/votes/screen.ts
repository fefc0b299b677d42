import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { DAY, MINUTE, type Seconds } from '../../platform/time.js';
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
  /** How many services the country measured on the day before, read or not. */
  readonly n_services: number;
}

/** Hashes, as `surprised.sql` gives them. */
type Surprised = Readonly<Record<'services' | 'series' | 'known', readonly string[]>>;

function checkpointWith(columns: string): { checkpoint: string } {
  const where = 'NOT is_shutdown AND probe_cc IN {countries:Array(String)}';
  return { checkpoint: sql('detection/checkpoint', { columns: `${columns}, end_detected_at, is_withdrawn`, where }) };
}

const votesSince = (from: 'from' | 'eve' | 'first', where = 'true'): string =>
  votesSql('current_votes', { from: `{${from}:DateTime}`, where });

const SINCE = 'hour >= transform(probe_cc, {countries:Array(String)}, {since:Array(UInt32)}, toUInt32(0))';
const IS_SURPRISED = 'cityHash64(probe_cc) + service_id IN {surprised_services:Array(UInt64)}';
const SCOPES = `SELECT cityHash64(scope.1) + scope.2 FROM (SELECT arrayJoin(arrayZip({scope_countries:Array(String)}, {scope_asns:Array(UInt32)})) AS scope)`;

function statements(): Record<'surprised' | 'scopes' | 'retests' | 'followed' | 'addresses' | 'sizes', string> {
  const reach = sql(
    'detection/reach',
    checkpointWith('probe_cc, probe_asn, target, input, failure, resolvers, software_version'),
  );
  const ofEvents = checkpointWith('probe_cc, service, kind, has_onset, last_detected_at');
  const known = sql('detection/known', ofEvents);
  const surprises = (votes: string): string => sql('detection/surprises', { reach, votes });
  const inScopes = `arrayExists(asn -> cityHash64(probe_cc) + asn IN (${SCOPES}), [0, probe_asn])`;
  const address = 'cityHash64(probe_cc) + cityHash64(address)';
  const failing = `SELECT ${address} FROM ${votesSince('first', `${SINCE} AND vote = 'blocked'`)} AND address != '' AND layer != 'dns'`;
  return {
    surprised: sql('detection/surprised', { known, fresh: surprises(votesSince('first', SINCE)) }),
    scopes: sql('detection/screen', { all: surprises(votesSince('from', IS_SURPRISED)) }),
    retests: sql('detection/retests', { known, scopes: SCOPES, recent: surprises(votesSince('eve', inScopes)) }),
    followed: sql('detection/followed', ofEvents),
    addresses: sql('detection/screen_addresses', { known, recent: votesSince('eve', `${address} IN (${failing})`) }),
    sizes: sql('detection/count_services', { votes: votesSince('eve', 'hour < {day:DateTime}') }),
  };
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
    window: windowOf(day).from,
    from: Math.max(0, day - (SCREEN.days - 1) * DAY),
    eve: Math.max(0, day - DAY),
    recent: Math.max(0, day - events.stageDays * DAY),
    // Closer than this, two votes are those of one session on two of a service's names.
    apart: MINUTE,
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
  const all = statements();
  const readScopes = async (): Promise<Map<string, ScopeRow[]>> => {
    const { services, series, known } = await queryOne<Surprised>(db, all.surprised, params);
    if (services.length === 0) return new Map();
    return read(all.scopes, {
      surprised_services: services.map(BigInt),
      surprised_series: series.map(BigInt),
      surprised_known: known.map(BigInt),
    });
  };
  const [scopes, addresses, followed, sizes] = await Promise.all([
    readScopes(),
    read<AddressRow>(all.addresses),
    read<{ probe_cc: string; service_ids: string[] }>(all.followed),
    read<{ probe_cc: string; n_services: number }>(all.sizes),
  ]);
  const repeating = [...scopes.values()].flat().filter((scope) => scope.repeating.length > 0);
  const retests =
    repeating.length === 0
      ? undefined
      : await read<RetestRow>(all.retests, {
          scope_countries: repeating.map(({ probe_cc }) => probe_cc),
          scope_asns: repeating.map(({ probe_asn }) => probe_asn),
        });
  return new Map(
    params.countries.map((probe_cc) => [
      probe_cc,
      {
        followed: setOf(followed.get(probe_cc)?.[0]?.service_ids ?? []),
        calls: callsOf(scopes.get(probe_cc) ?? [], retests?.get(probe_cc) ?? [], addresses.get(probe_cc) ?? []),
        n_services: sizes.get(probe_cc)?.[0]?.n_services ?? 0,
      },
    ]),
  );
}
