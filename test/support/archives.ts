import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import lz4 from 'lz4js';
import { pack } from 'tar-stream';

export const jsonl = (measurements: unknown[]) =>
  Buffer.from(measurements.map((each) => `${JSON.stringify(each)}\n`).join(''));
export const jsonlGz = (measurements: unknown[]) => gzipSync(jsonl(measurements));
export const lz4Of = (bytes: Buffer | string) => Buffer.from(lz4.compress(Buffer.from(bytes)));

export function tarOf(members: Record<string, Buffer | string>) {
  const tar = pack();
  for (const [name, content] of Object.entries(members)) tar.entry({ name, mtime: new Date(0) }, content);
  tar.finalize();
  return buffer(tar);
}

/** A postcan as plain tar, from measurements by uid. Those since August 2022 are this, gzipped. */
export function postcan(posts: Record<string, unknown>) {
  const members = Object.entries(posts).map(([uid, content]) => [
    `var/lib/ooniapi/measurements/incoming/${uid.slice(0, 10)}_IT_webconnectivity/${uid}.post`,
    JSON.stringify({ format: 'json', content }),
  ]);
  return tarOf(Object.fromEntries(members));
}

/** A legacy can, from reports by file name. */
export async function can(reports: Record<string, Buffer | string>) {
  return lz4Of(await tarOf(reports));
}

/** The key of an object of web measurements. `hour` is like 2024030110. */
export function rawKey(hour: string, { cc = 'IT', test = 'webconnectivity', ending = '0.jsonl.gz' } = {}) {
  return `raw/${hour.slice(0, 8)}/${hour.slice(8)}/${cc}/${test}/${hour}_${cc}_${test}.n1.${ending}`;
}

/** Writes files by relative path, and returns the folder. */
export function writeTree(folder: string, files: Record<string, Buffer | string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
