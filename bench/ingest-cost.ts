import { execFile } from 'node:child_process';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { filesUnder } from './ingest-inputs.js';
import { REAL_DATA } from './ingest-support.js';

export interface Cost {
  readonly cpu: number;
  readonly wall: number;
  readonly mebibytes: number;
  /** The lines that the floor parsed, or the measurements that tier 1 stored. */
  readonly measurements: number;
}

const built = (path: string): string => JSON.stringify(pathToFileURL(resolve('dist', path)));
const REPORT = "console.log('usage', JSON.stringify({ ...process.resourceUsage(), measurements }));";

/** What `oonipipe run` does, for the tiers that are named. */
const RUN = `
  import { withDatabase } from ${built('cli/open.js')};
  import { runPipeline } from ${built('cli/run-pipeline.js')};
  import { loadConfig } from ${built('functions/platform/config.js')};
  const [data, path, workers, tiers] = process.argv.slice(2);
  const [{ measurements }] = await withDatabase(loadConfig({}, { clickhouse: { data } }), async (services) => {
    await runPipeline({ ...services, paths: [path] }, { input: { tiers: [...tiers] }, workers: Number(workers) });
    return services.db.query('SELECT count() AS measurements FROM measurements FINAL WHERE is_supported');
  });`;

/** Gunzip and `JSON.parse` of every line, and nothing else. It gives its heap the same room as tier 1 does. */
const FLOOR = `
  import { readFileSync } from 'node:fs';
  import { gunzipSync } from 'node:zlib';
  import { leaveRoomForBuffers } from ${built('functions/observations/heap.js')};
  leaveRoomForBuffers();
  let measurements = 0;
  for (const file of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
    const bytes = gunzipSync(readFileSync(file));
    for (let start = 0; start < bytes.length; measurements++) {
      const end = bytes.indexOf(10, start) + 1 || bytes.length;
      JSON.parse(bytes.toString('utf8', start, end));
      start = end;
    }
  }`;

/** On Linux, `taskset` holds every thread to the listed cores. */
async function node(args: readonly string[], cores = '0'): Promise<string> {
  const [file = '', ...rest] = [
    ...(process.platform === 'linux' ? ['taskset', '-c', cores] : []),
    process.execPath,
    ...args,
  ];
  return (await promisify(execFile)(file, rest, { env: { ...process.env, CLICKHOUSE_URL: '' } })).stdout;
}

/** What all the threads of a new process use, the engine's too. */
async function costOf(args: readonly string[], cores: string): Promise<Cost> {
  const started = performance.now();
  const usage = JSON.parse(/^usage (.*)$/m.exec(await node(args, cores))?.[1] ?? '') as NodeJS.ResourceUsage & Cost;
  const { userCPUTime, systemCPUTime, maxRSS, measurements } = usage;
  const wall = (performance.now() - started) / 1000;
  return { cpu: (userCPUTime + systemCPUTime) / 1e6, wall, mebibytes: maxRSS / 1024, measurements };
}

export interface Meter {
  /** Tier 1 with a core for each worker, into a new database that has the reference data. */
  tier1(path: string, cores: number): Promise<Cost>;
  /** The same, through every tier. */
  allTiers(path: string, cores: number): Promise<Cost>;
  /** The floor, with the files dealt out to a process on each core. */
  floor(path: string, cores: number): Promise<Cost>;
}

export async function openMeter(folder: string): Promise<Meter> {
  const at = (name: string): string => join(folder, name);
  writeFileSync(at('run.mjs'), RUN + REPORT);
  writeFileSync(at('floor.mjs'), FLOOR + REPORT);
  const reference = ['fingerprints', 'netinfo'].flatMap((name) => [`--${name}`, join(REAL_DATA, 'reference', name)]);
  const command = existsSync(REAL_DATA) ? ['reference', 'update', ...reference] : ['migrate'];
  await node(['dist/cli/main.js', ...command, '--data', at('empty')]);

  function run(tiers: string, path: string, cores: number): Promise<Cost> {
    rmSync(at('data'), { recursive: true, force: true });
    cpSync(at('empty'), at('data'), { recursive: true, verbatimSymlinks: true });
    return costOf([at('run.mjs'), at('data'), path, String(cores), tiers], `0-${cores - 1}`);
  }

  return {
    tier1: (path, cores) => run('1', path, cores),
    allTiers: (path, cores) => run('12345', path, cores),
    async floor(path, cores) {
      const shares = Array.from({ length: cores }, (_, core) => {
        writeFileSync(
          at(`${core}.json`),
          JSON.stringify(filesUnder(path).filter((_, index) => index % cores === core)),
        );
        return costOf([at('floor.mjs'), at(`${core}.json`)], String(core));
      });
      return (await Promise.all(shares)).reduce((all, share) => ({
        cpu: all.cpu + share.cpu,
        wall: Math.max(all.wall, share.wall),
        mebibytes: all.mebibytes + share.mebibytes,
        measurements: all.measurements + share.measurements,
      }));
    },
  };
}
