import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { printTable } from '../cli/table.js';
import { deliver } from '../functions/alerts/deliver.js';
import { detect } from '../functions/detection/detect.js';
import { fold } from '../functions/detection/events/fold.js';
import { surveyHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { DAY, HOUR, type Seconds, startOfDay, stepsOf } from '../functions/platform/time.js';
import { addDay, addRows, END, WINDOW } from './judged-rows.js';

const LATE = END - 7 * DAY - HOUR;

/** A year in which each country's tier 4 reported as much as in the window, all of it over before the window begins. */
async function addOlderReports(db: Database): Promise<void> {
  const times = ['day', 'event_started_at', 'detected_at', 'last_detected_at'].map(
    (name) => `${name} - back AS ${name}`,
  );
  await db.command(
    `INSERT INTO event_detector_blocks
     SELECT b.* REPLACE (
       ${times.join(', ')}, concat(block_id, toString(back)) AS block_id, concat(event_id, toString(back)) AS event_id,
       [starts[1] - back] AS starts, [starts[1] - back + 3600] AS ends, b.last_detected_at - back + 7200 AS end_detected_at
     )
     FROM event_detector_blocks AS b FINAL CROSS JOIN (SELECT toUInt32(2 + number) * 30 * 86400 AS back FROM numbers(12)) AS months
     WHERE b.day >= {from:DateTime} SETTINGS prefer_column_name_to_alias = 1`,
    { ...WINDOW },
  );
  await db.command(
    `INSERT INTO ledger_days (step, probe_cc, day, status, row_version)
     SELECT 'detect', probe_cc, {from:DateTime} - days * 86400, 'done', 1
     FROM (SELECT DISTINCT probe_cc FROM ledger_days) ARRAY JOIN range(31, 396) AS days`,
    { ...WINDOW },
  );
  await fold(db);
}

/** Unlike time, this does not depend on what else the machine is doing. */
async function bytesRead(db: Database): Promise<number> {
  const statement = "SELECT sum(value) AS bytes FROM system.events WHERE event = 'SelectedBytes'";
  return (await queryOne<{ bytes: number }>(db, statement)).bytes;
}

async function timed(db: Database, label: string, work: () => Promise<unknown>): Promise<unknown[]> {
  const before = await bytesRead(db);
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  const row = [
    label,
    ((performance.now() - start) / 1000).toFixed(1),
    ((user + system) / 1e6).toFixed(1),
    Math.round(((await bytesRead(db)) - before) / 1e6),
    JSON.stringify(result) ?? '',
  ];
  console.error(row.join('  '));
  return row;
}

/** Merges of the rows just made would be counted as a run's own time. */
async function mergesDone(db: Database): Promise<void> {
  while ((await db.query('SELECT 1 FROM system.merges')).length > 0) await setTimeout(1000);
}

/** All that follows the scoring of some hours. */
async function afterScoring(services: Services, hours: readonly Seconds[]): Promise<object> {
  const { db } = services;
  if (hours.length > 0) await surveyHours(db, hours);
  const from = startOfDay(Math.min(END - HOUR, ...hours));
  const { days, changepoints, failed } = await detect(services, { from, to: END });
  if (failed > 0) throw new Error('Detection failed');
  const { events } = await fold(db);
  await deliver(services);
  return { days, changepoints, events };
}

/** Gives an hour more rows, of sessions that no earlier call made. */
async function addToHour(db: Database, hour: Seconds, rows: number): Promise<void> {
  const { calls } = await queryOne<{ calls: number }>(db, 'SELECT count() AS calls FROM ledger_steps');
  await addRows(db, { from: hour, to: hour + HOUR }, rows, { first_session: calls * 10_000 });
}

/** Times an hourly run of tiers 3 to 5 over 30 days at OONI's volume, beside one plain scan of the same rows. */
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
  const hourlyRun = async (label: string, late: Seconds[] = []): Promise<unknown[]> => {
    await addToHour(db, END - HOUR, Math.ceil(rowsPerDay / 24));
    for (const hour of late) await addToHour(db, hour, 60);
    return timed(db, label, () => afterScoring(services, [END - HOUR, ...late]));
  };
  try {
    for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, rowsPerDay);
    await surveyHours(db, WINDOW);
    const floor =
      "SELECT sum(n) AS rows FROM (SELECT countIf(vote != 'unknown') AS n FROM measurement_votes GROUP BY probe_cc)";
    const table = [await timed(db, 'Floor: count the votes by country', () => queryOne(db, floor))];
    table.push(await timed(db, 'Once: all votes, and the last eight days', () => afterScoring(services, [LATE])));
    await mergesDone(db);
    table.push(await hourlyRun('The last hour of a day'));
    table.push(await hourlyRun('The same, and a session that is a week late', [LATE]));
    if (values.history) {
      await addOlderReports(db);
      await mergesDone(db);
      table.push(await hourlyRun('The last hour of a day, after a year of reports'));
    }
    table.push(await timed(db, 'Nothing stale', () => afterScoring(services, [])));
    printTable(['Run', 'Seconds', 'CPU seconds', 'MB read', 'Result'], table);
    console.log(`Peak memory, engine included: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  } finally {
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
