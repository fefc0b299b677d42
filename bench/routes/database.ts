// A database of any size for the routes to read, with every table that they use filled in.
import { sumBy } from 'es-toolkit';
import { buildVotes } from '../../functions/detection/votes/build.js';
import { checksumHours } from '../../functions/ledger/hours.js';
import { groupBy } from '../../functions/platform/collections.js';
import type { Database } from '../../functions/platform/database/database.js';
import type { Services } from '../../functions/platform/services.js';
import { DAY, monthOf, stepsOf } from '../../functions/platform/time.js';
import { listBlocks } from '../../functions/queries/blocks.js';
import { eventOf } from '../../functions/queries/events-summary.js';
import { CATEGORY_WORDS } from '../../rules/categories.js';
import { addDay, addRows, END, WINDOW } from '../judged-rows.js';

const MONTHS = 144;
export const START = monthOf(END, 1 - MONTHS).from;
/** Each month has this many times the rows of the one before, so that there are quiet months and busy days. */
const GROWTH = 1.035;

/** One measurement of an app, with three verdicts, on the network and at the time of one website measurement in fifty. */
const APP_SOURCE = `measurement_start_time, probe_cc, probe_asn, concat('app', w.measurement_uid), concat('app', w.measurement_id), 'telegram'
  FROM analysis_web_measurement AS w WHERE w.test_name = 'web_connectivity' AND cityHash64(w.measurement_id) % 50 = 0`;
const APP_COLUMNS = 'measurement_start_time, probe_cc, probe_asn, measurement_uid, measurement_id, test_name';

/** The statements that fill each table from tier 2. */
const FILLINGS: Readonly<Record<string, readonly string[]>> = {
  other_measurements: [
    `INSERT INTO measurements (${APP_COLUMNS}) SELECT ${APP_SOURCE}`,
    `INSERT INTO analysis_web_measurement (verdict, target, ${APP_COLUMNS})
     SELECT 'ok', arrayJoin(['telegram/dc', 'telegram/web', 'telegram/media']), ${APP_SOURCE}`,
  ],
  // Only for the last day, which the requests ask about. The others' measurements are found as imported ones are.
  measurement_uids: [
    `INSERT INTO measurement_uids (measurement_uid, measurement_id, measurement_start_time)
     SELECT measurement_uid, measurement_id, measurement_start_time FROM measurements WHERE measurement_start_time >= {to:DateTime} - ${DAY}`,
  ],
  // As large as the real lists: 1,700 global sites, 166 for each country, and 120,000 networks.
  reference_snapshots: [
    `INSERT INTO citizenlab_snapshots (snapshot_id, domain, url, cc, category_code)
     WITH intDiv(toInt64(number) - 1700, 166) + 1 AS country, if(number < 1700, number + 1, number + 2) AS site
     SELECT 'bench', concat('site', toString(site), '.example') AS domain, concat('https://', domain, '/'),
       if(number < 1700, 'ZZ', char(97 + intDiv(country, 26), 97 + country % 26)), {codes:Array(String)}[1 + site % 31]
     FROM numbers(1700 + 170 * 166)`,
    `INSERT INTO asnmeta_snapshots (snapshot_id, asn, org_name, changed)
     SELECT 'bench', intDiv(number, 3), concat('Network ', toString(number)), toDate('2020-01-01') + number % 3 FROM numbers(360000)`,
    `INSERT INTO reference_snapshots (reference_set, snapshot_id) VALUES ('test_lists', 'bench'), ('asnmeta', 'bench')`,
  ],
  // Every failed row shows something odd: a third of them one of its network's few pages, the others an address of their own.
  oddities: [
    `INSERT INTO oddities (hour, probe_cc, kind, value, measurement_id, measurement_uid, probe_asn, hostname, row_version)
     SELECT toStartOfHour(measurement_start_time), probe_cc, if(mechanism = 'dns.nxdomain', 'page', 'address') AS kind,
       if(kind = 'page', concat('Notice ', toString(probe_asn % 7)), toString(toIPv4(toUInt32(cityHash64(target, probe_cc) % 4e9)))),
       measurement_id, measurement_uid, probe_asn, target, 1
     FROM analysis_web_measurement WHERE verdict != 'ok' AND measurement_start_time >= {from:DateTime}`,
  ],
  // One observation for each measurement of the last week. Real measurements have about five.
  obs_web: [
    `INSERT INTO obs_web (measurement_start_time, measurement_id, measurement_uid, test_name, probe_cc, probe_asn, input, hostname, ip, port, tcp_failure)
     SELECT measurement_start_time, measurement_id, measurement_uid, test_name, probe_cc, probe_asn, input, domain, address, 443,
       if(mechanism = 'tcp.timeout', 'generic_timeout_error', NULL)
     FROM analysis_web_measurement WHERE test_name = 'web_connectivity' AND measurement_start_time >= {to:DateTime} - ${7 * DAY}`,
  ],
  // Detecting a month of this size takes far longer than reading it, so the blocks are written as it would leave them:
  // one for each target and network that nearly always fails. Most are standing, and the others make an event a day.
  folded_blocks: [
    `INSERT INTO folded_blocks (
       probe_cc, probe_asn, target, site, service, block_id, kind, event_id, started_at, interval_starts, detected_at, last_detected_at,
       last_blocked_at, last_measured_at, mechanism, layers, n_measurements, n_blocked, n_failed, n_observers, witness_during)
     SELECT probe_cc, probe_asn, target, target, target, hex(cityHash64(probe_asn, target)),
       if(cityHash64(target) % 20 = 0, 'blocking', 'standing') AS kind,
       concat(probe_cc, '-', if(kind = 'blocking', toString(toDate(onset)), toString(target))),
       toStartOfHour(min(measurement_start_time)) AS onset, [onset], onset, onset, max(measurement_start_time) AS last, last,
       max(mechanism) AS how, [left(how, 3)], count(), countIf(verdict != 'ok') AS failed, failed, failed, max(measurement_uid)
     FROM analysis_web_measurement
     WHERE measurement_start_time >= {from:DateTime} AND (probe_cc, target) IN (
       SELECT probe_cc, target FROM analysis_web_measurement GROUP BY probe_cc, target HAVING countIf(verdict != 'ok') >= greatest(3, 0.9 * count()))
     GROUP BY probe_cc, probe_asn, target HAVING failed >= 2`,
  ],
};

async function isEmpty(db: Database, table: string): Promise<boolean> {
  return (await db.query(`SELECT 1 FROM ${table} LIMIT 1`)).length === 0;
}

async function addYears(db: Database, rows: number): Promise<void> {
  const weights = Array.from({ length: MONTHS }, (_, index) => GROWTH ** index);
  for (const [index, weight] of weights.entries()) {
    const { from, to } = monthOf(START, index);
    await addRows(db, { from, to: Math.min(to, END) }, Math.ceil((rows * weight) / sumBy(weights, Number)));
  }
}

async function addEvents(db: Database): Promise<void> {
  const blocks = [...groupBy(await listBlocks(db), ({ event_id }) => event_id).values()];
  const events = blocks.map((own) => eventOf(own));
  await db.insert('folded_events', events);
  await db.insert(
    'event_marks',
    events.slice(0, 200).map(({ event_id }) => ({ event_id, mark: 'confirmed' })),
  );
}

/** Adds what is missing of a database with this many rows of tier 2: in one month, or else over twelve years. */
export async function fill(services: Services, { rows, years }: { rows: number; years: boolean }): Promise<void> {
  const { db } = services;
  if (!(await isEmpty(db, 'event_marks'))) return;
  if (!years) for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, Math.ceil(rows / 30));
  else if (await isEmpty(db, 'analysis_web_measurement')) await addYears(db, rows);
  for (const [table, statements] of Object.entries(FILLINGS))
    if (await isEmpty(db, table))
      for (const statement of statements)
        await db.command(statement, { ...WINDOW, codes: Object.keys(CATEGORY_WORDS) });
  // As scoring does, which also counts the busy days and months ahead.
  await checksumHours(db, { from: START, to: END });
  await buildVotes(services, WINDOW);
  // The table merges a week into one part eight days after its last write.
  for (const week of ['2026-02-23', '2026-03-02', '2026-03-09'])
    await db.command(`OPTIMIZE TABLE votes PARTITION '${week}' FINAL`);
  await addEvents(db);
}
