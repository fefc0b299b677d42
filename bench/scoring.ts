// The cost of tiers 2 to 5 on a full-sized hour and on a month of small ones, beside tier 1's cost for as many measurements.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { runWindow } from '../cli/local/pipeline.js';
import { printTable } from '../cli/table.js';
import { print } from '../cli/terminal.js';
import { scoreHours } from '../functions/analysis/score.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices } from '../functions/platform/services.js';
import { fromIso, HOUR, type Seconds, type TimeRange } from '../functions/platform/time.js';
import { loadReference } from './accuracy.js';

const COPIES = 63;
const CASES = [
  { name: 'One full hour', start: fromIso('2022-01-01T00:00:00Z'), hours: 1 },
  { name: '720 small hours', start: fromIso('2022-03-01T00:00:00Z'), hours: 720 },
];

async function cpuSecondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** Spreads copies of the real observations, as new measurements and sessions, over some hours. */
async function multiply(db: Database, { start, hours }: { start: Seconds; hours: number }): Promise<TimeRange> {
  const range = { from: start, to: start + hours * HOUR };
  for (const table of ['obs_web', 'obs_web_ctrl', 'measurements']) {
    const copied = ['measurement_id', 'measurement_uid', ...(table === 'obs_web_ctrl' ? [] : ['session_id'])];
    await db.command(
      `INSERT INTO ${table} SELECT * EXCEPT (copy) REPLACE (
         toDateTime({from:UInt32} + cityHash64(o.measurement_id, copy) % {seconds:UInt32}) AS measurement_start_time,
         toDateTime({from:UInt32} + cityHash64(o.measurement_id, copy) % {seconds:UInt32}) AS arrival_time,
         ${copied.map((column) => `concat(o.${column}, '-', toString(copy)) AS ${column}`).join(', ')})
       FROM (SELECT *, arrayJoin(range(${COPIES})) AS copy FROM ${table} WHERE measurement_start_time < '2022-01-01') AS o
       SETTINGS max_block_size = 500, min_insert_block_size_rows = 50000`,
      { from: start, seconds: hours * HOUR },
    );
    await db.command(`OPTIMIZE TABLE ${table}`);
  }
  await db.command(
    `INSERT INTO ledger_hours (start_hour, n_measurements) SELECT toStartOfHour(measurement_start_time), uniqExact(measurement_id)
     FROM obs_web WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} GROUP BY ALL`,
    range,
  );
  return range;
}

export async function run([given]: string[]): Promise<void> {
  const data = resolve(given ?? process.env.OONIPIPE_REAL_DATA ?? '../shared/data');
  if (!existsSync(join(data, 'archive/raw'))) return print(`Skipped: ${data} holds no archive.`);
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-scoring-'));
  const config = loadConfig({}, { clickhouse: { data: folder } });
  const { db } = await openMigrated(config.clickhouse);
  try {
    const services = localServices({ config, db, paths: [join(data, 'archive/raw')] });
    await loadReference(services, data);
    await runWindow(services, { tiers: [1] });
    // The second read is warm, as nearly all of a full hour's would be.
    let tier1 = 0;
    const oneAtATime = pLimit(1);
    await runWindow(
      services,
      { tiers: [1], reingest: true },
      {
        around: (step, _input, work) =>
          oneAtATime(async () => {
            const result = work();
            const seconds = await cpuSecondsOf(() => result);
            if (step === 'Ingest') tier1 += COPIES * seconds;
            return result;
          }),
      },
    );
    await runWindow(services, { tiers: [2, 3, 4, 5] });
    const rows = [];
    for (const { name, ...spread } of CASES) {
      const starts = await multiply(db, spread);
      await db.command('SYSTEM STOP MERGES obs_web');
      const used = async (): Promise<number> =>
        (await queryOne<{ n: number }>(db, 'SELECT count() AS n FROM analysis_web_measurement')).n;
      const before = await used();
      const seconds = await cpuSecondsOf(() => scoreHours(services, { starts }));
      const rest = await cpuSecondsOf(() => runWindow(services, { tiers: [2, 3, 4, 5] }));
      await db.command('SYSTEM START MERGES obs_web');
      rows.push([
        name,
        (await used()) - before,
        seconds.toFixed(1),
        rest.toFixed(1),
        tier1.toFixed(0),
        `${((100 * (seconds + rest)) / tier1).toFixed(0)}%`,
      ]);
    }
    printTable(
      ['Case', 'Measurements', 'Tier 2, CPU s', 'Quality and tiers 3-5', `Tier 1 × ${COPIES}, CPU s`, 'Added'],
      rows,
    );
  } finally {
    await db.close();
    rmSync(folder, { recursive: true });
  }
}
