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
import { DAY, HOUR, stepsOf } from '../functions/platform/time.js';
import { addDay, END, LAST_DAY, WINDOW } from './judged-rows.js';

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
