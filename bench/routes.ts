import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printTable } from '../cli/table.js';
import { counted, print } from '../cli/terminal.js';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { entryOf } from '../functions/platform/collections.js';
import { loadConfig } from '../functions/platform/config.js';
import { queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { openDatabase } from '../functions/platform/database/open.js';
import { localServices } from '../functions/platform/services.js';
import { HOUR } from '../functions/platform/time.js';
import { END } from './judged-rows.js';
import { fill } from './routes/database.js';
import { requestsOf, subjectsOf } from './routes/requests.js';

const OPTIONS = {
  rows: { type: 'string', default: '50000000' },
  years: { type: 'boolean', default: false },
  keep: { type: 'string' },
  only: { type: 'string', default: '' },
  samples: { type: 'string', default: '20' },
} as const;

const BASELINE = 'SELECT verdict, count() FROM analysis_web_measurement FINAL GROUP BY verdict';

function percentile(times: readonly number[], share: number): string {
  return (times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1] ?? 0).toFixed(0);
}

/** Every route of the API, for the busiest countries, networks and sites, beside a plain scan of tier 2. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const readOnly = await openDatabase(config.clickhouse, readOnlySettings(config));
  try {
    const services = localServices({ config, db, now: () => END - HOUR });
    await fill(services, { rows: Number(values.rows), years: values.years });
    // A merge would be counted as the CPU time of whichever request ran beside it.
    await db.command('SYSTEM STOP MERGES');
    const app = createApp({ ...services, db: readOnly });
    const samples = new Map<string, { wall: number[]; cpu: number[] }>();
    async function timed(name: string, work: () => Promise<unknown>): Promise<void> {
      if (!new RegExp(values.only).test(name)) return;
      const [started, used] = [performance.now(), process.cpuUsage()];
      await work();
      const { user, system } = process.cpuUsage(used);
      const { wall, cpu } = entryOf(samples, name, () => ({ wall: [], cpu: [] }));
      wall.push(performance.now() - started);
      cpu.push((user + system) / 1000);
    }
    for (const subject of await subjectsOf(db, Number(values.samples))) {
      await timed('Baseline: count every row by verdict', () => readOnly.query(BASELINE));
      for (const [name, path] of Object.entries(requestsOf(subject)))
        await timed(name, async () => {
          const response = await app.request(path);
          const text = await response.text();
          if (!response.ok) throw new Error(`${path}: ${text}`);
        });
    }
    const sizes = await queryOne<Record<string, number>>(
      db,
      `SELECT count() AS "tier-2 row", uniqExact(_part) AS part, (SELECT count() FROM votes) AS vote,
         (SELECT count() FROM folded_blocks) AS block, (SELECT count() FROM folded_events) AS event FROM analysis_web_measurement`,
    );
    print(
      Object.entries(sizes)
        .map(([name, size]) => counted(size, name))
        .join(', '),
    );
    printTable(
      ['Milliseconds', 'Median', '95th percentile', 'Slowest', 'CPU, 95th percentile'],
      [...samples].map(([name, { wall, cpu }]) => [
        name,
        ...[0.5, 0.95, 1].map((share) => percentile(wall, share)),
        percentile(cpu, 0.95),
      ]),
    );
  } finally {
    await readOnly.close();
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
