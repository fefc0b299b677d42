import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Cost, type Meter, openMeter } from './ingest-cost.js';
import { filesUnder, joinObjects, repeatObjects, writeTinyObjects } from './ingest-inputs.js';
import { reportStorage } from './ingest-storage.js';
import { REAL_DATA } from './ingest-support.js';

const ARCHIVE = join(REAL_DATA, 'archive');
/** This many copies of the real objects are an hour of OONI's archive: 67,700 measurements, 1.36 GB. */
const COPIES_IN_AN_HOUR = 47;

interface Result extends Cost {
  readonly floor: Cost;
}

type Measure = (name: string, path: string, cores?: number) => Promise<Result>;

/** Gives a function that measures an input beside its floor, each with its own start-up taken off. */
function measurer(meter: Meter, tiny: string, pipeline = meter.tier1): Measure {
  // The lesser of two, since a start-up slowed by cold caches or other work would flatter every figure.
  const least = async (run: () => Promise<Cost>): Promise<Cost> => {
    const [first, second] = [await run(), await run()];
    return first.cpu < second.cpu ? first : second;
  };
  const less = (whole: Cost, part: Cost): Cost => ({
    ...whole,
    cpu: whole.cpu - part.cpu,
    wall: whole.wall - part.wall,
  });
  return async (name, path, cores = 1) => {
    const startUp = await least(() => pipeline(tiny, cores));
    const floorStartUp = await least(() => meter.floor(tiny, cores));
    // The floor runs before and after, since a shared machine's speed drifts.
    const before = await meter.floor(path, cores);
    const cost = less(await pipeline(path, cores), startUp);
    const after = await meter.floor(path, cores);
    const floor = less(
      { ...after, cpu: (before.cpu + after.cpu) / 2, wall: (before.wall + after.wall) / 2 },
      floorStartUp,
    );
    if (cost.measurements !== floor.measurements)
      throw new Error(`Tier 1 stored ${cost.measurements} of the ${floor.measurements} measurements in ${path}`);
    const files = filesUnder(path);
    const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
    console.log(
      `${name} (${files.length} objects, ${megabytes.toFixed(0)} MB): ${cost.cpu.toFixed(1)} s of CPU, ` +
        `${(cost.cpu / floor.cpu).toFixed(2)} × the floor of ${floor.cpu.toFixed(1)} s; ${cost.wall.toFixed(1)} s; ` +
        `${cost.mebibytes.toFixed(0)} MiB; start-up of ${startUp.cpu.toFixed(1)} s aside`,
    );
    return { ...cost, floor };
  };
}

async function compareCores(measure: Measure, name: string, path: string): Promise<Result> {
  const [one, two] = [await measure(name, path), await measure(`${name}, two cores`, path, 2)];
  const [ours, floor] = [one.wall / two.wall, one.floor.wall / two.floor.wall];
  console.log(`  Two cores have ${ours.toFixed(2)} times the rate of one; for the floor, ${floor.toFixed(2)} times`);
  return one;
}

/**
 * Tier 1 as built in `dist`, beside the floor of gunzip and `JSON.parse`. `real` or `generated` takes that input alone.
 * `--large` adds ten times the input, two cores and one huge object. `--hour` measures only a full hour of real objects,
 * and `--storage` only the bytes stored. `--all-tiers` takes ten times the real objects, or with `--hour` a full hour,
 * through every tier. `--keep DIR` keeps the copies of the real objects for the next run.
 */
export async function run(args: string[]): Promise<void> {
  const flag = { type: 'boolean' } as const;
  const options = { large: flag, hour: flag, 'all-tiers': flag, storage: flag, keep: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const at = (name: string): string => join(folder, name);
  async function copies(times: number): Promise<string> {
    const path = join(values.keep ?? folder, `real-${times}`);
    await repeatObjects(ARCHIVE, path, times);
    return path;
  }
  try {
    await writeTinyObjects(at('tiny'), 1);
    await writeTinyObjects(at('generated'), 70);
    const hasReal = existsSync(ARCHIVE);
    if (!hasReal) console.log(`Skipped the real objects: there is no ${ARCHIVE}`);
    const inputs = Object.fromEntries(
      Object.entries({ ...(hasReal ? { real: ARCHIVE } : {}), generated: at('generated') }).filter(
        ([name]) => positionals.length === 0 || positionals.includes(name),
      ),
    );
    if (values.storage) return await reportStorage(folder, inputs);

    mkdirSync(at('meter'));
    const meter = await openMeter(at('meter'));
    const measure = measurer(meter, at('tiny'));
    if (values['all-tiers']) {
      const measureAll = measurer(meter, at('tiny'), meter.allTiers);
      const times = values.hour ? COPIES_IN_AN_HOUR : 10;
      if (hasReal) await measureAll(`real × ${times}, through all tiers`, await copies(times));
      return;
    }
    if (values.hour) {
      if (hasReal) await compareCores(measure, 'A full hour', await copies(COPIES_IN_AN_HOUR));
      return;
    }
    for (const [name, path] of Object.entries(inputs)) {
      const once = await measure(name, path);
      if (!values.large) continue;
      const larger = name === 'real' ? await copies(10) : at('generated-10');
      if (name !== 'real') await writeTinyObjects(larger, 700);
      const tenfold = await compareCores(measure, `${name} × 10`, larger);
      console.log(`  Ten times the input takes ${(tenfold.wall / once.wall).toFixed(1)} times as long`);
      if (name !== 'real') continue;
      joinObjects(larger, at('huge.jsonl.gz'));
      console.log(
        `  As one object it peaks at ${(await meter.tier1(at('huge.jsonl.gz'), 1)).mebibytes.toFixed(0)} MiB`,
      );
    }
    await reportStorage(folder, inputs);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
