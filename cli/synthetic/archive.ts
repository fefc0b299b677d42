import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { toIso } from '../../functions/platform/time.js';
import { arrivalOf, rawMeasurement, type Visit } from './measurement.js';

export interface WrittenArchive {
  /** The keys of the objects, in order, relative to the folder. */
  readonly keys: readonly string[];
  readonly measurements: number;
}

function keyOf(visit: Visit): string {
  const hour = toIso(arrivalOf(visit)).replace(/\D/g, '').slice(0, 10);
  const country = visit.probe.probe_cc;
  return `raw/${hour.slice(0, 8)}/${hour.slice(8)}/${country}/webconnectivity/${hour}_${country}_webconnectivity.n1.0.jsonl.gz`;
}

/** Writes the visits as a tree keyed like OONI's bucket: an object for each country and hour of arrival. */
export async function writeArchive(folder: string, visits: Iterable<Visit>): Promise<WrittenArchive> {
  const objects = new Map<string, Visit[]>();
  let measurements = 0;
  for (const visit of visits) {
    const key = keyOf(visit);
    if (!objects.get(key)?.push(visit)) objects.set(key, [visit]);
    measurements++;
  }
  for (const [key, members] of objects) {
    const lines = members.map((visit) => `${JSON.stringify(rawMeasurement(visit))}\n`);
    await mkdir(dirname(join(folder, key)), { recursive: true });
    await writeFile(join(folder, key), gzipSync(lines.join(''), { level: 1 }));
  }
  return { keys: [...objects.keys()].sort(), measurements };
}
