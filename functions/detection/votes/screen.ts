import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { entryOf, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, MINUTE, type Seconds } from '../../platform/time.js';

const { screen: SCREEN, events } = DETECTION;

/** A run of repeated failures: when they were, and when targets that had just failed worked again meanwhile. */
interface Retests {
  readonly repeats: ReadonlySet<Seconds>;
  readonly lapses: readonly Seconds[];
}

/** What is worth reading of one country's day. */
export interface Screened {
  readonly service_ids: readonly string[];
  /** How many the country measured on the day before, read or not. */
  readonly n_services: number;
  /** By network, and under 0 for the country. */
  readonly retests: ReadonlyMap<number, Retests>;
  /** Those whose sites are all among the services. */
  readonly addresses: readonly string[];
}

interface Services {
  readonly probe_cc: string;
  readonly service_ids: readonly string[];
}

/** A network, or with AS 0 a country. */
interface Scope {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly bursts: readonly string[];
  readonly repeats: readonly [time: Seconds, service_id: string][];
  readonly lapses: readonly Seconds[];
}

/** The repeats in each run of retests that reaches into the day, and in which they outweigh the lapses as an onset would. */
function runsOfRepeats({ repeats, lapses }: Scope, day: Seconds): Scope['repeats'] {
  const retests = [...lapses.map((time): [Seconds, string] => [time, '']), ...repeats].sort(([a], [b]) => a - b);
  const runs = [{ peak: 0, last: 0, repeats: [] as [Seconds, string][] }];
  let sum = 0;
  for (const [time, service_id] of retests) {
    sum = Math.max(0, sum + (service_id ? SCREEN.surprise : -SCREEN.lapse));
    const run = runs.at(-1);
    if (sum === 0 || !run) runs.push({ peak: 0, last: 0, repeats: [] });
    else Object.assign(run, { peak: Math.max(run.peak, sum), last: time });
    if (service_id) run?.repeats.push([time, service_id]);
  }
  return runs.filter(({ peak, last }) => peak >= SCREEN.onset && last >= day).flatMap((run) => run.repeats);
}

function checkpointWith(columns: string): { checkpoint: string } {
  const where = 'NOT is_shutdown AND probe_cc IN {countries:Array(String)}';
  return { checkpoint: sql('detection/checkpoint', { columns: `${columns}, end_detected_at, is_withdrawn`, where }) };
}

const votesSince = (from: 'from' | 'eve', where = 'true'): string =>
  sql('detection/current_votes', { from: `{${from}:DateTime}`, where });

async function countServices(db: Database, params: object): Promise<Map<string, number>> {
  const votes = votesSince('eve', 'hour < {day:DateTime}');
  const rows = await db.query<{ probe_cc: string; n_services: number }>(sql('detection/count_services', { votes }), {
    ...params,
  });
  return new Map(rows.map(({ probe_cc, n_services }) => [probe_cc, n_services]));
}

export async function screen(db: Database, countries: readonly string[], day: Seconds): Promise<Map<string, Screened>> {
  const params = {
    countries,
    day,
    window: windowOf(day).from,
    from: Math.max(0, day - (SCREEN.days - 1) * DAY),
    eve: Math.max(0, day - DAY),
    recent: Math.max(0, day - events.stageDays * DAY),
    // Closer than this, two votes are those of one session on two of a service's names.
    apart: MINUTE,
    earlier_votes: SCREEN.earlierVotes,
    surprise: SCREEN.surprise,
    lapse: SCREEN.lapse,
    onset: SCREEN.onset,
    end: SCREEN.end,
    least_repeats: Math.ceil(SCREEN.onset / SCREEN.surprise),
    address_sites: SCREEN.addressSites,
    most_address_sites: SCREEN.mostAddressSites,
  };
  const reach = sql(
    'detection/reach',
    checkpointWith('probe_cc, probe_asn, target, input, failure, resolvers, software_version'),
  );
  const surprises = (from: 'from' | 'eve'): string => sql('detection/surprises', { reach, votes: votesSince(from) });
  const ofEvents = checkpointWith('probe_cc, service, kind, detected_at, last_detected_at');
  const ofAddresses = { ...ofEvents, recent: votesSince('eve'), blocked: votesSince('eve', "vote = 'blocked'") };
  const [scopes, followed, addresses] = await Promise.all([
    db.query<Scope>(sql('detection/screen', { all: surprises('from'), recent: surprises('eve') }), params),
    db.query<Services>(sql('detection/followed', ofEvents), params),
    db.query<Services & { address: string }>(sql('detection/screen_addresses', ofAddresses), params),
  ]);
  const found = new Map<string, { services: Set<string>; retests: Map<number, Retests>; addresses: string[] }>();
  const add = ({ probe_cc, service_ids }: Services): NonNullable<ReturnType<typeof found.get>> => {
    const own = entryOf(found, probe_cc, () => ({ services: new Set<string>(), retests: new Map(), addresses: [] }));
    for (const id of service_ids) own.services.add(id);
    return own;
  };
  for (const scope of scopes) {
    const repeats = runsOfRepeats(scope, day);
    const service_ids = [...scope.bursts, ...repeats.map(([, id]) => id)];
    if (service_ids.length === 0) continue;
    const { retests } = add({ ...scope, service_ids });
    const [first] = repeats;
    if (!first) continue;
    const lapses = scope.lapses.filter((time) => time >= first[0]);
    retests.set(scope.probe_asn, { repeats: new Set(repeats.map(([time]) => time)), lapses });
  }
  for (const row of followed) add(row);
  for (const row of addresses) add(row).addresses.push(row.address);
  const sizes = found.size > 0 ? await countServices(db, params) : undefined;
  return new Map(
    [...found].map(([probe_cc, { services, retests, addresses: own }]) => [
      probe_cc,
      { service_ids: setOf(services), n_services: sizes?.get(probe_cc) ?? 0, retests, addresses: setOf(own) },
    ]),
  );
}
