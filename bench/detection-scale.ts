import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printTable } from '../cli/table.js';
import { deliver } from '../functions/alerts/deliver.js';
import { detect } from '../functions/detection/detect.js';
import { fold } from '../functions/detection/fold.js';
import { packHours } from '../functions/detection/packing.js';
import { surveyHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { DAY, HOUR, type Seconds, startOfDay, stepsOf } from '../functions/platform/time.js';
import { addDay, addRows, END, LAST_DAY, WINDOW } from './judged-rows.js';

/** Days of rows before the window, packed as detection would have left them. */
async function addOlderRows(services: Services, days: number, rows: number): Promise<void> {
  const older = { from: WINDOW.from - days * DAY, to: WINDOW.from };
  for (const day of stepsOf(older, DAY)) await addDay(services.db, day, rows, { isUnmerged: true });
  await packHours(services, older);
}

/** A year of what tier 4 reports on a day. All are about the sites of today's reports, which is the fold's worst case. */
async function addOlderReports(db: Database): Promise<void> {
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
      'older-days': { type: 'string', default: '2' },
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
    // Merges of the rows just made would be counted as the run's own time.
    await db.command('SYSTEM STOP MERGES');
    for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, rowsPerDay, { isUnmerged: true });
    const floor =
      "SELECT sum(n) AS rows FROM (SELECT countIf(vote != 'unknown') AS n FROM measurement_votes GROUP BY probe_cc)";
    const table = [await timed(db, 'Floor: count the votes by country', () => queryOne(db, floor))];
    table.push(await timed(db, 'Once: pack the window, unless it is kept', () => packHours(services, WINDOW)));
    table.push(await hourlyRun('A new hour'));
    table.push(await hourlyRun('A new hour, and a session two days late', [END - 2 * DAY - HOUR]));
    if (values.history) {
      await addOlderRows(services, Number(values['older-days']), rowsPerDay);
      table.push(await hourlyRun(`A new hour, with ${values['older-days']} older days of rows`));
      await addOlderReports(db);
      table.push(await hourlyRun('The same, with a year of reports too'));
    }
    table.push(await timed(db, 'Nothing stale', () => afterScoring(services, [])));
    printTable(['Run', 'Seconds', 'CPU seconds', 'MB read', 'Result'], table);
    console.log(`Peak memory, engine included: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  } finally {
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
