import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Cost, type Meter, openMeter } from './ingest-cost.js';
import { filesUnder, joinObjects, writeCountry } from './ingest-inputs.js';

const figures = ({ cpu, wall, mebibytes }: Cost): string =>
  `${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${mebibytes.toFixed(0)} MiB`;

/** The least of some whole runs of each input, taken in turn, since a shared machine's speed drifts. */
async function compare(meter: Meter, paths: readonly string[], turns: number, measurements: number): Promise<Cost[]> {
  const least: Cost[] = [];
  for (let turn = 0; turn < turns; turn++) {
    for (const [at, path] of paths.entries()) {
      const cost = await meter.allTiers(path, 2);
      if (cost.measurements !== measurements) throw new Error(`${cost.measurements} of ${measurements} were stored`);
      if (cost.cpu < (least[at]?.cpu ?? Infinity)) least[at] = cost;
    }
  }
  return least;
}

/**
 * All tiers over one country's many small objects, start-up included, beside the same measurements in one file.
 * `--month` takes 85,000 measurements in 4,500 objects in place of 7,500 in 1,500.
 */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { month: { type: 'boolean' } } });
  const size = values.month
    ? { measurements: 85_000, objects: 4500, days: 30 }
    : { measurements: 7500, objects: 1500, days: 10 };
  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const [objects, file] = [join(folder, 'objects'), join(folder, 'one.jsonl.gz')];
  try {
    writeCountry(objects, size);
    joinObjects(objects, file);
    const [many, one] = await compare(
      await openMeter(folder),
      [objects, file],
      values.month ? 1 : 3,
      size.measurements,
    );
    if (!many || !one) return;
    console.log(`${size.measurements} measurements in ${filesUnder(objects).length} objects: ${figures(many)}`);
    console.log(`Baseline, the same in one file: ${figures(one)}`);
    console.log(
      `Objects cost ${(many.cpu / one.cpu).toFixed(2)} times the CPU, and ${(many.wall / one.wall).toFixed(2)} times the time`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
