import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { filesUnder, joinObjects, parseOnly, repeatObjects, writeTinyObjects } from './ingest-inputs.js';
import { benchServices, ingestPaths, REAL_DATA } from './ingest-support.js';

interface Cost {
  readonly cpu: number;
  readonly wall: number;
  readonly megabytes: number;
}

const ARCHIVE = join(REAL_DATA, 'archive');
const built = (path: string): string => JSON.stringify(pathToFileURL(resolve('dist', path)));

/** What `oonipipe run` does, for tier 1 alone. It then reports what all its threads used, the engine's too. */
const DRIVER = `
  import { withDatabase } from ${built('cli/open.js')};
  import { runPipeline } from ${built('cli/run-pipeline.js')};
  import { loadConfig } from ${built('functions/platform/config.js')};
  const [data, path, workers] = process.argv.slice(2);
  await withDatabase(loadConfig({}, { clickhouse: { data } }), (services) =>
    runPipeline({ ...services, paths: [path] }, { input: { tiers: [1] }, workers: Number(workers) }),
  );
  console.log('usage', JSON.stringify(process.resourceUsage()));`;

/** With `oneCore`, every thread is held to one core, by Linux's `taskset`. */
function node(args: readonly string[], oneCore = false): string {
  return execFileSync(oneCore ? 'taskset' : process.execPath, oneCore ? ['-c', '0', process.execPath, ...args] : args, {
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, CLICKHOUSE_URL: '' },
  });
}

/** Tier 1 in a new process with a core for each worker, into a new database that has the reference data. */
function tier1(folder: string, path: string, workers = 1): Cost {
  const [data, driver] = [mkdtempSync(join(folder, 'data-')), join(folder, 'driver.mjs')];
  const reference = ['fingerprints', 'netinfo'].flatMap((name) => [`--${name}`, join(REAL_DATA, 'reference', name)]);
  node([
    'dist/cli/main.js',
    ...(existsSync(REAL_DATA) ? ['reference', 'update', ...reference] : ['migrate']),
    '--data',
    data,
  ]);
  writeFileSync(driver, DRIVER);
  const started = performance.now();
  const usage =
    /^usage (.*)$/m.exec(
      node([driver, data, path, String(workers)], workers === 1 && process.platform === 'linux'),
    )?.[1] ?? '';
  const wall = (performance.now() - started) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage) as NodeJS.ResourceUsage;
  rmSync(data, { recursive: true });
  return { cpu: (userCPUTime + systemCPUTime) / 1e6, wall, megabytes: maxRSS / 1024 };
}

function floorOf(path: string): number {
  const before = process.cpuUsage();
  parseOnly(path);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** The bytes on disk of each row, in our tables and in copies with plain types and the default codec. */
async function storedBytes(db: Database): Promise<string> {
  const totals = { rows: 0, ours: 0, plain: 0 };
  for (const table of ['obs_web', 'obs_web_ctrl']) {
    const columns = await db.query<{ name: string; type: string }>(`DESCRIBE ${table}`);
    const plain = columns.map(({ name, type }) => `${name} ${type.replace(/LowCardinality\((.*)\)/, '$1')}`);
    const keys =
      'PARTITION BY toYYYYMM(measurement_start_time) ORDER BY (measurement_start_time, measurement_id, observation_idx)';
    await db.command(`CREATE TABLE plain_${table} (${plain.join()}) ENGINE = MergeTree ${keys}`);
    await db.command(`INSERT INTO plain_${table} SELECT * FROM ${table} FINAL`);
    for (const [side, name] of [
      ['ours', table],
      ['plain', `plain_${table}`],
    ] as const) {
      await db.command(`OPTIMIZE TABLE ${name} FINAL`);
      const size =
        'SELECT total_bytes AS bytes, total_rows AS rows FROM system.tables WHERE database = currentDatabase() AND name = {name:String}';
      const { bytes, rows } = await queryOne<{ bytes: number; rows: number }>(db, size, { name });
      totals[side] += bytes;
      if (side === 'ours') totals.rows += rows;
    }
  }
  const { rows, ours, plain } = totals;
  return `${(ours / rows).toFixed(0)} bytes a row, against ${(plain / rows).toFixed(0)} plain: ${(ours / plain).toFixed(2)}`;
}

async function reportStorage(folder: string, inputs: Readonly<Record<string, string>>): Promise<void> {
  for (const [name, path] of Object.entries(inputs)) {
    const services = await benchServices(join(folder, 'storage'));
    await ingestPaths(services, [path]);
    console.log(`Storage, ${name}: ${await storedBytes(services.db)}`);
    await services.db.close();
  }
}

/**
 * Tier 1 as built in `dist`, beside the floor of gunzip and `JSON.parse`. `--large` adds ten times the
 * input, two cores and one huge object, and `--storage` measures only the bytes stored. `real` or `generated`
 * takes that input alone.
 */
export async function run(args: string[]): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const at = (name: string): string => join(folder, name);
  try {
    await writeTinyObjects(at('hour'), 1);
    await writeTinyObjects(at('generated'), 70);
    const hasReal = existsSync(ARCHIVE);
    if (!hasReal) console.log(`Skipped the real objects: there is no ${ARCHIVE}`);
    const all = Object.entries({ ...(hasReal ? { real: ARCHIVE } : {}), generated: at('generated') });
    const named = all.filter(([name]) => args.includes(name));
    const inputs = Object.fromEntries(named.length > 0 ? named : all);
    if (args.includes('--storage')) return await reportStorage(folder, inputs);

    // The lesser of two, since a start-up slowed by cold caches or other work would flatter every figure below.
    const [first, second] = [tier1(folder, at('hour')), tier1(folder, at('hour'))];
    const startUp = { cpu: Math.min(first.cpu, second.cpu), wall: Math.min(first.wall, second.wall) };
    console.log(
      `Start-up, on 80 measurements: ${startUp.cpu.toFixed(1)} s of CPU, ${startUp.wall.toFixed(1)} s, taken off below`,
    );
    const measure = (name: string, path: string, workers = 1): Cost => {
      const [floor, whole] = [floorOf(path), tier1(folder, path, workers)];
      const [cpu, wall] = [whole.cpu - startUp.cpu, whole.wall - startUp.wall];
      const megabytes = filesUnder(path).reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
      console.log(
        `${name} (${filesUnder(path).length} objects, ${megabytes.toFixed(0)} MB): ${cpu.toFixed(1)} s of CPU, ` +
          `${(cpu / floor).toFixed(2)} × the floor of ${floor.toFixed(1)} s; ${wall.toFixed(1)} s; ${whole.megabytes.toFixed(0)} MiB`,
      );
      return { ...whole, cpu, wall };
    };

    for (const [name, path] of Object.entries(inputs)) {
      const once = measure(name, path);
      if (!args.includes('--large')) continue;
      const larger = at(`${name}-10`);
      if (name === 'real') repeatObjects(path, larger, 10);
      else await writeTinyObjects(larger, 700);
      const [tenfold, two] = [measure(`${name} × 10`, larger), measure(`${name} × 10, two cores`, larger, 2)];
      console.log(`  Ten times the input takes ${(tenfold.wall / once.wall).toFixed(1)} times as long`);
      console.log(`  Two cores have ${(tenfold.wall / two.wall).toFixed(2)} times the rate of one`);
      if (name !== 'real') continue;
      joinObjects(larger, at('huge.jsonl.gz'));
      console.log(`  As one object it peaks at ${tier1(folder, at('huge.jsonl.gz')).megabytes.toFixed(0)} MiB`);
    }
    await reportStorage(folder, inputs);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
