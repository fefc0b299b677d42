import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printTable } from '../cli/table.js';
import { deliver } from '../functions/alerts/deliver.js';
import { detect } from '../functions/detection/detect.js';
import { fold } from '../functions/detection/fold.js';
import { surveyHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { DAY, HOUR, type Seconds, stepsOf } from '../functions/platform/time.js';

const END = Date.UTC(2026, 2, 31) / 1000;
const WINDOW = { from: END - 30 * DAY, to: END };
const LAST_DAY = { from: END - DAY, to: END };

/**
 * Sessions of 60 sites from 150 countries and 20,000 sites, all of very uneven popularity. Three in a hundred fail by
 * chance. Six countries, two of them among the largest, block one site in eight, and block a few more each day.
 */
const ROWS = `
  WITH
    {day:UInt32} * 100000 + intDiv(number, 60) AS session,
    (seed -> cityHash64(session, seed) % 1000000 / 1e6) AS of_session,
    toUInt32(pow(150, of_session(1))) AS country,
    country * 100 + toUInt32(pow(2 + 60 / country, of_session(2))) AS probe_asn,
    cityHash64(session, number) AS chance,
    toUInt32(pow(20000, sqrt(chance % 1000003 / 1000003))) AS site,
    {day:UInt32} + toUInt32(of_session(3) * 86200) + number % 60 * 3 AS time,
    cityHash64(country, site) AS pair,
    country IN (2, 4, 9, 20, 45, 90) AND (pair % 8 = 0 OR (pair % 400 = 1 AND time > {from:UInt32} + intDiv(pair, 400) % 2592000)) AS is_censored,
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
    domain AS target, '' AS dns_mechanism, '' AS tcp_mechanism, '' AS tls_mechanism, '' AS http_mechanism,
    ['', 'dns.nxdomain', 'tcp.timeout', 'tls.reset.sni'][failed_at + 1] AS mechanism,
    if(failed_at = 0, 'ok', 'likely_blocked') AS verdict
  FROM numbers({rows:UInt32})`;

/** A day becomes one part, as after merges. */
const ONE_PART = 'SETTINGS  min_insert_block_size_rows = 10000000, min_insert_block_size_bytes = 0';

const SHARED =
  'probe_cc, probe_asn, measurement_start_time, measurement_uid, measurement_id, probe_id, session_id, software_version';
const JUDGED = `${SHARED}, domain, resolver_asn, dns_blocked, dns_ok, tcp_blocked, tcp_ok, tls_blocked, tls_ok, http_ok,
  target, dns_mechanism, tcp_mechanism, tls_mechanism, http_mechanism, mechanism, verdict`;

async function addDay(db: Database, day: Seconds, rows: number): Promise<void> {
  const listed = await db.query('SELECT 1 FROM ledger_listings WHERE arrival_hour = {day:DateTime}', { day });
  if (listed.length > 0) return;
  const params = { day, rows, from: WINDOW.from };
  await db.command(
    `INSERT INTO analysis_web_measurement (${JUDGED}) SELECT ${JUDGED} FROM (${ROWS}) ${ONE_PART}`,
    params,
  );
  await db.command(
    `INSERT INTO measurements (${SHARED}, arrival_time, arrival_precision) SELECT ${SHARED}, measurement_start_time, 'instant' FROM (${ROWS}) ${ONE_PART}`,
    params,
  );
  await db.insert(
    'ledger_listings',
    stepsOf({ from: day, to: day + DAY }, HOUR).map((arrival_hour) => ({ arrival_hour })),
  );
}

/** Two more days of rows before the window, and a year of what tier 4 reports on a day, each day about other sites. */
async function addHistory(db: Database, rows: number): Promise<void> {
  for (const back of [1, 2]) await addDay(db, WINDOW.from - back * DAY, rows);
  const shifted = ['day', 'started_at', 'last_clear_at', 'detected_at', 'last_seen_at'].map(
    (column) => `${column} - back AS ${column}`,
  );
  await db.command(
    `INSERT INTO event_detector_episodes
     SELECT e.* REPLACE (
       ${shifted.join(', ')}, concat(toString(intDiv(back, 604800)), subject) AS subject,
       arrayMap(target -> concat(toString(intDiv(back, 604800)), target), targets) AS targets,
       e.last_seen_at - back + 3600 AS ended_at, e.last_seen_at - back + 7200 AS end_detected_at
     )
     FROM event_detector_episodes AS e FINAL CROSS JOIN (SELECT toUInt32(40 + number) * 86400 AS back FROM numbers(365)) AS days
     WHERE e.day = {day:DateTime} SETTINGS prefer_column_name_to_alias = 1`,
    { day: LAST_DAY.from },
  );
}

async function timed(label: string, work: () => Promise<unknown>): Promise<unknown[]> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  const row = [
    label,
    ((performance.now() - start) / 1000).toFixed(1),
    ((user + system) / 1e6).toFixed(1),
    JSON.stringify(result) ?? '',
  ];
  console.error(row.join('  '));
  return row;
}

/** What follows the scoring of an hour. A changed row makes the last day stale, as a new hour does. */
async function hourlyRun(services: Services): Promise<object> {
  const { db } = services;
  const row = {
    domain: 'new.example',
    probe_cc: 'XA',
    probe_asn: 64496,
    tls_ok: 1,
    measurement_uid: String(Date.now()),
  };
  await db.insert('analysis_web_measurement', [
    { ...row, measurement_start_time: new Date((END - HOUR) * 1000).toISOString() },
  ]);
  await surveyHours(db, [END - HOUR]);
  const { changepoints, failed } = await detect(services, LAST_DAY);
  if (failed > 0) throw new Error('Detection failed');
  const { events } = await fold(db);
  await deliver(services);
  return { changepoints, events };
}

/** Times an hourly run of tiers 4 and 5 over 30 days at OONI's volume, beside one plain scan of the same rows. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      rows: { type: 'string', default: '50000000' },
      /** Keeps the rows in this folder for the next call, since making them takes longer than the runs. */
      keep: { type: 'string' },
      history: { type: 'boolean', default: true },
    },
    allowNegative: true,
  });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-scale-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const services = localServices({ config, db, now: () => END });
  const rowsPerDay = Math.ceil(Number(values.rows) / 30);
  try {
    // Merges of the rows just made would be counted as the run's own time.
    await db.command('SYSTEM STOP MERGES');
    for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, rowsPerDay);
    const floor =
      "SELECT sum(n) AS rows FROM (SELECT countIf(vote != 'unknown') AS n FROM measurement_votes GROUP BY probe_cc)";
    const table = [await timed('Floor: count the votes by country', () => queryOne(db, floor))];
    table.push(await timed('Hourly run', () => hourlyRun(services)));
    if (values.history) {
      await addHistory(db, rowsPerDay);
      await fold(db);
      table.push(await timed('The same, with a year of history', () => hourlyRun(services)));
    }
    table.push(
      await timed('With nothing stale', async () => ({ ...(await detect(services, LAST_DAY)), ...(await fold(db)) })),
    );
    printTable(['Run', 'Seconds', 'CPU seconds', 'Result'], table);
    console.log(`Peak memory, engine included: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  } finally {
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
