import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { entryOf, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, HOUR, MINUTE, type Seconds } from '../../platform/time.js';

const { screen: SCREEN, rise, events } = DETECTION;

/** When targets that had just failed worked again, once others had begun not to. */
interface Lapses {
  readonly from: Seconds;
  readonly times: readonly Seconds[];
}

/** What is worth reading of one country's day. */
export interface Screened {
  readonly service_ids: readonly string[];
  /** How many the country measured in the days before, read or not. */
  readonly n_services: number;
  /** By network, and under 0 for the country. */
  readonly lapses: ReadonlyMap<number, Lapses>;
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
  readonly n_services: number;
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

export async function screen(db: Database, countries: readonly string[], day: Seconds): Promise<Map<string, Screened>> {
  const params = {
    countries,
    day,
    window: windowOf(day).from,
    from: Math.max(0, day - (SCREEN.days - 1) * DAY),
    recent: Math.max(0, day - events.stageDays * DAY),
    retest: Math.min(day, rise.retestHours * HOUR),
    // Closer than this, two votes are those of one session on two of a service's names.
    apart: MINUTE,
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
  const ofEvents = checkpointWith('probe_cc, service, kind, detected_at, last_detected_at');
  const [scopes, followed, addresses] = await Promise.all([
    db.query<Scope>(sql('detection/screen', { reach }), params),
    db.query<Services>(sql('detection/followed', ofEvents), params),
    db.query<Services & { address: string }>(sql('detection/screen_addresses', ofEvents), params),
  ]);
  const found = new Map<string, { services: Set<string>; lapses: Map<number, Lapses>; addresses: string[] }>();
  const add = ({ probe_cc, service_ids }: Services): NonNullable<ReturnType<typeof found.get>> => {
    const own = entryOf(found, probe_cc, () => ({ services: new Set<string>(), lapses: new Map(), addresses: [] }));
    for (const id of service_ids) own.services.add(id);
    return own;
  };
  for (const scope of scopes) {
    const repeats = runsOfRepeats(scope, day);
    const service_ids = [...scope.bursts, ...repeats.map(([, id]) => id)];
    if (service_ids.length === 0) continue;
    const { lapses } = add({ ...scope, service_ids });
    const from = repeats[0]?.[0];
    if (from) lapses.set(scope.probe_asn, { from, times: scope.lapses.filter((time) => time >= from) });
  }
  for (const row of followed) add(row);
  for (const row of addresses) add(row).addresses.push(row.address);
  const sizes = new Map(scopes.filter(({ probe_asn }) => probe_asn === 0).map((row) => [row.probe_cc, row.n_services]));
  return new Map(
    [...found].map(([probe_cc, own]) => [
      probe_cc,
      {
        service_ids: setOf(own.services),
        n_services: sizes.get(probe_cc) ?? 0,
        lapses: own.lapses,
        addresses: setOf(own.addresses),
      },
    ]),
  );
}
