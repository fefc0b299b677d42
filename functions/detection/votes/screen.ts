import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, HOUR, MINUTE, type Seconds } from '../../platform/time.js';

const { screen: SCREEN, rise, events } = DETECTION;

/** What is worth reading of one country's day. */
export interface Screened {
  readonly service_ids: readonly string[];
  /** By network, and under 0 for the country: when targets that had just failed worked again, once others had begun not to. */
  readonly lapses: ReadonlyMap<number, { readonly from: Seconds; readonly times: readonly Seconds[] }>;
  /** Those whose sites are all among the services. */
  readonly addresses: readonly string[];
}

interface Row {
  readonly probe_cc: string;
  readonly service_ids: readonly string[];
}

const COLUMNS = `probe_cc, block_id, kind, service, target, input, probe_asn, failure, resolvers, detected_at, last_detected_at,
  end_detected_at, is_withdrawn`;

export async function screen(db: Database, countries: readonly string[], day: Seconds): Promise<Map<string, Screened>> {
  const fragments = {
    checkpoint: sql('detection/checkpoint', {
      columns: COLUMNS,
      where: 'NOT is_shutdown AND probe_cc IN {countries:Array(String)}',
    }),
  };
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
    address_sites: SCREEN.addressSites,
    most_address_sites: SCREEN.mostAddressSites,
  };
  const [scopes, addresses] = await Promise.all([
    db.query<Row & { probe_asn: number; first_repeat: Seconds; lapses: Seconds[] }>(
      sql('detection/screen', fragments),
      params,
    ),
    db.query<Row & { address: string }>(sql('detection/screen_addresses', fragments), params),
  ]);
  return new Map(
    [...groupBy([...scopes, ...addresses], ({ probe_cc }) => probe_cc)].map(([probe_cc, rows]) => [
      probe_cc,
      {
        service_ids: setOf(rows.flatMap(({ service_ids }) => service_ids)),
        lapses: new Map(
          rows.flatMap((row) =>
            'lapses' in row && row.first_repeat > 0
              ? [[row.probe_asn, { from: row.first_repeat, times: row.lapses }]]
              : [],
          ),
        ),
        addresses: setOf(rows.flatMap((row) => ('address' in row ? row.address : []))),
      },
    ]),
  );
}
