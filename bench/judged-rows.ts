// A month of made-up tier-2 rows at any volume, made inside ClickHouse.
import type { Database } from '../functions/platform/database/database.js';
import { DAY, HOUR, type Seconds, stepsOf, type TimeRange } from '../functions/platform/time.js';

export const END = Date.UTC(2026, 2, 31) / 1000;
export const WINDOW = { from: END - 30 * DAY, to: END };
export const LAST_DAY = { from: END - DAY, to: END };

/**
 * Sessions of 60 sites from 170 countries and 2,700 networks, all of very uneven size. They draw on a global list of
 * 1,700 sites and on their country's list, 30,000 sites in all, of which a fifth share 200 addresses. Three in a hundred
 * fail by chance. Thirty countries, among them the second largest, block one site in eight, and a few more in the month.
 */
const ROWS = `
  WITH
    {start:UInt32} * 100000 + {first_session:UInt32} + intDiv(number, 60) AS session,
    (seed -> cityHash64(session, seed) % 1000000 / 1e6) AS of_session,
    toUInt32(if({only_country:UInt8} > 0, {only_country:UInt8}, pow(171, of_session(1)))) AS country,
    country * 100 + toUInt32(pow(least(100, 10.5 + 230 / country), of_session(2))) AS probe_asn,
    cityHash64(session, number) AS chance,
    chance % 1000003 / 1000003 AS rank,
    toUInt32(if(number % 4 = 0, 1535 + (country + rank) * 166.5, 1 + 1700 * rank * rank)) AS site,
    {start:UInt32} + toUInt32(of_session(3) * ({seconds:UInt32} - 200)) + number % 60 * 3 AS time,
    cityHash64(country, site) AS pair,
    country % 5 = 2 AND country < 150 AND (pair % 8 = 0 OR (pair % 400 = 1 AND time > {from:UInt32} + intDiv(pair, 400) % 2592000)) AS is_censored,
    if(is_censored, 1 + pair % 3, if(intDiv(chance, 1000003) % 100 < 3, 1 + chance % 3, 0)) AS failed_at,
    cityHash64(probe_asn, cityHash64(session) % (20 + intDiv(2000, country))) AS probe
  SELECT
    concat('site', toString(site), '.example') AS domain, char(65 + intDiv(country, 26), 65 + country % 26) AS probe_cc,
    probe_asn, if(probe % 4 = 0, 64511, probe_asn) AS resolver_asn, toDateTime(time) AS measurement_start_time,
    concat(toString(time), '.000000_webconnectivity_', hex(chance)) AS measurement_uid, lower(hex(chance)) AS measurement_id,
    if(probe % 3 = 0, repeat(leftPad(hex(probe), 16, '0'), 4), '') AS probe_id, hex(cityHash64(session)) AS session_id,
    concat('5.', toString(probe % 5)) AS software_version,
    failed_at = 1 AS dns_blocked, failed_at != 1 AS dns_ok, failed_at = 2 AS tcp_blocked, failed_at IN (0, 3) AS tcp_ok,
    failed_at = 3 AS tls_blocked, failed_at = 0 AS tls_ok, failed_at = 0 AS http_ok,
    'web_connectivity' AS test_name, domain AS target, '' AS dns_mechanism, '' AS tcp_mechanism, '' AS tls_mechanism, '' AS http_mechanism,
    ['', 'dns.nxdomain', 'tcp.timeout', 'tls.reset.sni'][failed_at + 1] AS mechanism,
    if(failed_at = 0, 'ok', 'likely_blocked') AS verdict, concat('https://', domain, '/') AS input,
    IPv4NumToString(toUInt32(3323068416 + if(site % 5 = 0, site % 1000, 1000 + site))) AS address,
    50 + chance % 300 AS handshake_ms, 200 + chance % 1500 AS fetch_ms, 1 AS row_version
  FROM numbers({rows:UInt32})`;

const SHARED =
  'probe_cc, probe_asn, measurement_start_time, measurement_uid, measurement_id, probe_id, session_id, software_version, test_name';
const JUDGED = `${SHARED}, domain, resolver_asn, dns_blocked, dns_ok, tcp_blocked, tcp_ok, tls_blocked, tls_ok, http_ok,
  target, dns_mechanism, tcp_mechanism, tls_mechanism, http_mechanism, mechanism, verdict, input, address, handshake_ms,
  fetch_ms, row_version`;

export interface Making {
  /** Four times as fast, but the engine then does not know that a part has no repeats, so FINAL reads it more slowly. */
  readonly isUnmerged?: boolean;
  /** Another number gives other sessions in the same range. */
  readonly first_session?: number;
  /** Seconds from the start of a measurement to its arrival. Default: none. */
  readonly delay?: number;
  /** The rank by size of the country that all sessions are from. Default: each draws its own. */
  readonly only_country?: number;
}

/** Adds one part to tier 2 and one to `measurements`, and records the hours as listed. */
export async function addRows(
  db: Database,
  range: TimeRange,
  rows: number,
  { isUnmerged = false, first_session = 0, delay = 0, only_country = 0 }: Making = {},
): Promise<void> {
  const params = {
    start: range.from,
    seconds: range.to - range.from,
    first_session,
    rows,
    delay,
    only_country,
    from: WINDOW.from,
  };
  const source = `FROM (${ROWS})
    SETTINGS min_insert_block_size_rows = 10000000, min_insert_block_size_bytes = 0, optimize_on_insert = ${+!isUnmerged}`;
  await db.command(`INSERT INTO analysis_web_measurement (${JUDGED}) SELECT ${JUDGED} ${source}`, params);
  await db.command(
    `INSERT INTO measurements (${SHARED}, arrival_time, arrival_precision) SELECT ${SHARED}, measurement_start_time + {delay:UInt32}, 'instant' ${source}`,
    params,
  );
  await db.insert(
    'ledger_listings',
    stepsOf(range, HOUR).map((arrival_hour) => ({ arrival_hour })),
  );
}

/** Adds a day, unless it is there. */
export async function addDay(db: Database, day: Seconds, rows: number, making?: Making): Promise<void> {
  const listed = await db.query('SELECT 1 FROM ledger_listings WHERE arrival_hour = {day:DateTime}', { day });
  if (listed.length === 0) await addRows(db, { from: day, to: day + DAY }, rows, making);
}
