import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzip, gzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { writeArchive } from '../cli/synthetic/archive.js';
import { type Outcome, rawMeasurement, type Visit } from '../cli/synthetic/measurement.js';
import { listFiles } from '../functions/platform/object-store/disk.js';
import { DAY, fromIso, HOUR, toIso } from '../functions/platform/time.js';

export function filesUnder(path: string): string[] {
  return listFiles(path).files.map(({ key }) => key);
}

/** Writes some objects several times over, each time moved so that the measurements are distinct. It keeps what exists. */
export async function repeatObjects(source: string, folder: string, times: number): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const [index, file] of filesUnder(source).entries()) {
    const text = gunzipSync(readFileSync(file)).toString('latin1');
    await pLimit(availableParallelism()).map([...Array(times).keys()], async (turn) => {
      const path = join(folder, `${turn}-${index}.jsonl.gz`);
      if (existsSync(path)) return;
      // Each copy starts at another second of the same minute, so the copies fill the same hours as a real hour would.
      const second = String(turn).padStart(2, '0');
      const moved = text.replace(/("measurement_start_time": ?"[\d-]+ \d\d:\d\d:)\d\d/g, `$1${second}`);
      writeFileSync(path, await promisify(gzip)(Buffer.from(moved, 'latin1')));
    });
  }
}

/** Joins gzipped objects into one, as members of a single gzip file. */
export function joinObjects(source: string, file: string): void {
  for (const part of filesUnder(source)) appendFileSync(file, readFileSync(part));
}

const OUTCOMES: readonly Outcome[] = [
  'ok',
  'ok',
  'ok',
  'ok',
  'ok',
  'tls_reset',
  'ok',
  'dns_injection',
  'http_blockpage',
];
const COUNTRIES = 10;
const VISITS_AN_OBJECT = 8;

function* visits(hours: number): Generator<Visit> {
  for (let index = 0; index < hours * COUNTRIES * VISITS_AN_OBJECT; index++) {
    const country = index % COUNTRIES;
    const asn = 64_496 + country;
    const probe_cc = `X${String.fromCharCode(65 + country)}`;
    yield {
      probe: {
        probe_cc,
        probe_asn: asn,
        resolver_asn: asn,
        software_version: '3.24.0',
        name: `${index % 70}`,
        sendsId: false,
      },
      url: `https://site${index % 199}.example/`,
      outcome: OUTCOMES[index % OUTCOMES.length] ?? 'ok',
      time: fromIso('2026-01-01') + (index * HOUR) / (COUNTRIES * VISITS_AN_OBJECT),
    };
  }
}

/** Many tiny objects of small measurements: ten countries, an object each an hour. */
export async function writeTinyObjects(folder: string, hours: number): Promise<void> {
  await writeArchive(folder, visits(hours));
}

/** One country's objects, several to an hour, each the session of one of 300 probes on 12 networks over 400 sites. */
export function writeCountry(folder: string, size: Record<'measurements' | 'objects' | 'days', number>): void {
  const firstOf = (object: number): number => Math.floor((object * size.measurements) / size.objects);
  for (let object = 0; object < size.objects; object++) {
    const sessionStart = fromIso('2026-01-01') + Math.floor((object * size.days * DAY) / size.objects);
    const asn = 64_496 + (object % 12);
    const probe = {
      probe_cc: 'XA',
      probe_asn: asn,
      resolver_asn: asn,
      software_version: '3.24.0',
      name: `${object % 300}`,
      sendsId: false,
    };
    let lines = '';
    for (let index = firstOf(object); index < firstOf(object + 1); index++) {
      const site = (index * 7) % 400;
      const outcome = site < 45 ? (OUTCOMES[site % OUTCOMES.length] ?? 'ok') : 'ok';
      const time = sessionStart + index - firstOf(object);
      lines += `${JSON.stringify(rawMeasurement({ probe, url: `https://site${site}.example/`, outcome, time, sessionStart }))}\n`;
    }
    const hour = toIso(sessionStart).replace(/\D/g, '').slice(0, 10);
    const parent = join(folder, `raw/${hour.slice(0, 8)}/${hour.slice(8)}/XA/webconnectivity`);
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `${hour}_XA_webconnectivity.n1.${object}.jsonl.gz`), gzipSync(lines));
  }
}
