import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { type RunOptions, runWindow } from '../cli/local/pipeline.js';
import { printTable } from '../cli/table.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne, takeVersion } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { DAY, HOUR, type Seconds, stepsOf, type TimeRange, toIso } from '../functions/platform/time.js';
import { addDay, addRows, END } from './judged-rows.js';

/** The runs are of the last hours of the day after the window, when there is most of the day to read. */
const FIRST_RUN = END + 17 * HOUR;
const LATE = 7 * DAY;
/** Merging these would take longer than all the rest. */
const TIER_2 = ['analysis_web_measurement', 'analysis_by_target', 'measurements'];

/** Unlike time, this does not depend on what else the machine is doing. */
async function bytesRead(db: Database): Promise<number> {
  const statement = "SELECT sum(value) AS bytes FROM system.events WHERE event = 'SelectedBytes'";
  return (await queryOne<{ bytes: number }>(db, statement)).bytes;
}

/** What a function holds when ClickHouse is on a server. */
function ownMemory(): number {
  const { heapTotal, external } = process.memoryUsage();
  return heapTotal + external;
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function timed(db: Database, label: string, work: () => Promise<unknown>): Promise<unknown[]> {
  const before = await bytesRead(db);
  const [start, cpu] = [performance.now(), cpuSeconds()];
  let heap = 0;
  const sampling = setInterval(() => (heap = Math.max(heap, ownMemory())), 20);
  const result = await work().finally(() => clearInterval(sampling));
  const row = [
    label,
    ((performance.now() - start) / 1000).toFixed(1),
    (cpuSeconds() - cpu).toFixed(1),
    Math.round(((await bytesRead(db)) - before) / 1e6),
    Math.round(heap / 2 ** 20),
    JSON.stringify(result) ?? '',
  ];
  console.error(row.join('  '));
  return row;
}

/** Merges of the rows just made would be counted as a run's own time, so they are held while it lasts. */
async function withoutMerges<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  while ((await db.query('SELECT 1 FROM system.merges')).length > 0) await setTimeout(1000);
  const tables = await db.query<{ table: string }>(
    'SELECT DISTINCT table FROM system.parts WHERE database = currentDatabase() AND table NOT IN {held:Array(String)}',
    { held: TIER_2 },
  );
  const all = (verb: string): Promise<unknown> =>
    Promise.all(tables.map(({ table }) => db.command(`SYSTEM ${verb} MERGES ${table}`)));
  await all('STOP');
  return work().finally(() => all('START'));
}

/** Adds a late session to an hour. As the scoring would, it writes the whole hour again, and returns the version. */
async function addLateSession(db: Database, from: Seconds, only_country: number): Promise<number> {
  const hour = { from, to: from + HOUR };
  await addRows(db, hour, 60, { delay: LATE, only_country });
  const version = await takeVersion(db);
  await db.command(
    `INSERT INTO analysis_web_measurement SELECT * REPLACE ({version:UInt64} AS row_version) FROM analysis_web_measurement FINAL
     WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}`,
    { ...hour, version },
  );
  return version;
}

/** All that follows the scoring of some hours under their versions: the workflow, a step at a time, with the CPU seconds of each. */
async function afterScoring(
  services: Services,
  hours: ReadonlyMap<Seconds, number>,
  range: TimeRange,
): Promise<object> {
  for (const [hour, version] of hours) await checksumHours(services.db, [hour], version);
  const seconds: Record<string, number> = {};
  const inTurn = pLimit(1);
  const around: RunOptions['around'] = (step, _, work) =>
    inTurn(async () => {
      const start = cpuSeconds();
      const result = await work();
      seconds[step] = Math.round(((seconds[step] ?? 0) + cpuSeconds() - start) * 10) / 10;
      return result;
    });
  await runWindow(
    services,
    { tiers: [3, 4, 5], detect_from: toIso(range.from), detect_to: toIso(range.to) },
    { around },
  );
  return Object.fromEntries(Object.entries(seconds).filter(([, taken]) => taken > 0));
}

async function nextHour(db: Database): Promise<Seconds> {
  const statement = 'SELECT toUInt32(max(arrival_hour)) + 3600 AS hour FROM ledger_listings';
  return (await queryOne<{ hour: Seconds }>(db, statement)).hour;
}

/** Times an hourly run of tiers 3 to 5 over 30 days at OONI's volume, beside one plain scan of the same rows. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      rows: { type: 'string', default: '50000000' },
      /** Makes only the last of the 30 days, each as large as before. */
      days: { type: 'string', default: '30' },
      /** Keeps the rows in this folder for the next call, since making them takes longer than the runs. */
      keep: { type: 'string' },
      /** The rank by size of the late session's country. */
      late: { type: 'string', default: '3' },
    },
  });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-scale-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const services = localServices({ config, db, now: () => END + DAY });
  const rowsPerDay = Math.ceil(Number(values.rows) / 30);
  const from = END - Number(values.days) * DAY;
  const hourlyRun = async (label: string, isLate = false): Promise<unknown[]> => {
    const hour = await nextHour(db);
    const hours = new Map([[hour, 0]]);
    await addRows(db, { from: hour, to: hour + HOUR }, Math.ceil(rowsPerDay / 24));
    if (isLate) hours.set(hour - LATE, await addLateSession(db, hour - LATE, Number(values.late)));
    const range = { from: Math.min(...hours.keys()), to: hour + HOUR };
    return withoutMerges(db, () => timed(db, label, () => afterScoring(services, hours, range)));
  };
  try {
    for (const table of TIER_2) await db.command(`SYSTEM STOP MERGES ${table}`);
    if ((await nextHour(db)) < FIRST_RUN) {
      for (const day of stepsOf({ from, to: END }, DAY))
        await addDay(db, day, rowsPerDay, { isUnmerged: day !== END - LATE });
      await addRows(db, { from: END, to: FIRST_RUN }, Math.ceil((rowsPerDay * (FIRST_RUN - END)) / DAY));
      await checksumHours(db, { from, to: FIRST_RUN });
    }
    const floor =
      "SELECT sum(n) AS rows FROM (SELECT countIf(vote != 'unknown') AS n FROM measurement_votes GROUP BY probe_cc)";
    const table = [await timed(db, 'Floor: count the votes by country', () => queryOne(db, floor))];
    const past = { from, to: await nextHour(db) };
    table.push(await timed(db, 'Once: all days', () => afterScoring(services, new Map(), past)));
    table.push(await hourlyRun('A new hour'));
    if (from <= END - LATE) table.push(await hourlyRun('Another, and a session that is a week late', true));
    printTable(['Run', 'Seconds', 'CPU seconds', 'MB read', 'MB in Node', 'Result'], table);
    console.log(`Peak memory, engine included: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  } finally {
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
