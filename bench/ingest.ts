import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { filesUnder, joinObjects, parseOnly, repeatObjects, writeTinyObjects } from './ingest-inputs.js';
import { benchServices, ingestPaths, REAL_DATA } from './ingest-support.js';

interface Cost {
  readonly cpu: number;
  readonly wall: number;
  readonly megabytes: number;
}

const ARCHIVE = join(REAL_DATA, 'archive');
/** Makes a process report what all its threads used, those of the embedded engine too. */
const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('usage', JSON.stringify(process.resourceUsage())));`;

/** Runs the built command line. */
function oonipipe(data: string, args: readonly string[]): Cost {
  const started = performance.now();
  const command = ['--import', REPORT_USAGE, 'dist/cli/main.js', ...args, '--data', data];
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  const usage = /^usage (.*)$/m.exec(stderr)?.[1];
  if (status !== 0 || usage === undefined) throw new Error(`oonipipe ${args.join(' ')} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage) as NodeJS.ResourceUsage;
  return {
    cpu: (userCPUTime + systemCPUTime) / 1e6,
    wall: (performance.now() - started) / 1000,
    megabytes: maxRSS / 1024,
  };
}

/** Tier 1 alone, into a new database that has the reference data. */
function tier1(folder: string, path: string, workers = 1): Cost {
  const data = mkdtempSync(join(folder, 'data-'));
  const reference = (name: string): string[] => [`--${name}`, join(REAL_DATA, 'reference', name)];
  oonipipe(
    data,
    existsSync(REAL_DATA)
      ? ['reference', 'update', ...reference('fingerprints'), ...reference('netinfo')]
      : ['migrate'],
  );
  const cost = oonipipe(data, ['run', path, '--tiers', '1', '--workers', String(workers)]);
  rmSync(data, { recursive: true });
  return cost;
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
 * Tier 1 through the built command line, beside the floor of gunzip and `JSON.parse`. `--large` adds ten times the
 * input, two workers and one huge object, and `--storage` measures only the bytes stored.
 */
export async function run(args: string[]): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const at = (name: string): string => join(folder, name);
  try {
    await writeTinyObjects(at('hour'), 1);
    await writeTinyObjects(at('generated'), 70);
    const hasReal = existsSync(ARCHIVE);
    if (!hasReal) console.log(`Skipped the real objects: there is no ${ARCHIVE}`);
    const inputs = { ...(hasReal ? { real: ARCHIVE } : {}), generated: at('generated') };
    if (args.includes('--storage')) return await reportStorage(folder, inputs);

    const startUp = tier1(folder, at('hour'));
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
      const [tenfold, two] = [measure(`${name} × 10`, larger), measure(`${name} × 10, two workers`, larger, 2)];
      console.log(`  Ten times the input takes ${(tenfold.wall / once.wall).toFixed(1)} times as long`);
      console.log(`  Two workers have ${(tenfold.wall / two.wall).toFixed(2)} times the rate of one`);
      if (name !== 'real') continue;
      joinObjects(larger, at('huge.jsonl.gz'));
      console.log(`  As one object it peaks at ${tier1(folder, at('huge.jsonl.gz')).megabytes.toFixed(0)} MiB`);
    }
    await reportStorage(folder, inputs);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
