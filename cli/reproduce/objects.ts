// Finds the objects of a manifest, even if they have been moved or renamed.
import { createWriteStream, mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sumBy } from 'es-toolkit';
import pLimit from 'p-limit';
import { Buckets, bucketOfKey } from '../../functions/observations/listing/buckets.js';
import { parseArchiveKey } from '../../functions/platform/archive-key.js';
import { entryOf, groupBy } from '../../functions/platform/collections.js';
import type { Config } from '../../functions/platform/config-schema.js';
import { listFiles } from '../../functions/platform/object-store/disk.js';
import { openObject } from '../../functions/platform/object-store/s3.js';
import { counted, note } from '../terminal.js';
import { checksumOf, type ListedObject } from './manifest.js';

const AT_ONCE = 16;

export interface Sought {
  readonly object: ListedObject;
  /** A path that ends in the object's key, from which tier 1 takes the hour. Undefined if the object is missing. */
  readonly path?: string;
  /** The name matches, but the content does not. */
  readonly differs?: boolean;
}

export interface Places {
  readonly paths: readonly string[];
  /** Where to fetch what was read from S3 and is not in the paths. Default: nothing is fetched. */
  readonly archive?: Config['archive'];
  /** An empty folder, in which the objects are laid out. */
  readonly folder: string;
}

/** An ETag is an MD5 unless the object was uploaded in parts. */
function checksumFor({ sha256, etag = '' }: ListedObject): readonly [algorithm: string, digest: string] | undefined {
  if (sha256) return ['sha256', sha256];
  return /^[0-9a-f]{32}$/.test(etag) ? ['md5', etag] : undefined;
}

function finderIn(paths: readonly string[]): (object: ListedObject) => Promise<Omit<Sought, 'object'>> {
  const files = paths.flatMap((path) => listFiles(resolve(path)).files);
  const [bySize, byName] = [groupBy(files, ({ size }) => size), groupBy(files, ({ key }) => basename(key))];
  const digests = new Map<string, Promise<string>>();
  return async (object) => {
    const [checksum, namesakes] = [checksumFor(object), byName.get(basename(object.key)) ?? []];
    const alike = namesakes.filter(({ size }) => size === object.size);
    if (!checksum && alike[0]) return { path: alike[0].key };
    if (checksum)
      for (const { key } of [...alike, ...(bySize.get(object.size) ?? [])]) {
        const digest = entryOf(digests, `${checksum[0]} ${key}`, () => checksumOf(key, checksum[0]));
        if ((await digest) === checksum[1]) return { path: key };
      }
    return namesakes[0] ? { path: namesakes[0].key, differs: true } : {};
  };
}

async function download(object: ListedObject, path: string, buckets: Buckets): Promise<Sought> {
  const key = parseArchiveKey(object.key);
  if (!key) return { object };
  const opened = await openObject(await buckets.named(bucketOfKey(key, buckets.config)), key.key).catch(
    (error: Error) => (error.name === 'NoSuchKey' ? undefined : Promise.reject(error)),
  );
  if (!opened) return { object };
  await pipeline(opened.read(), createWriteStream(path)).finally(() => opened.close());
  return { object, path, differs: opened.etag !== object.etag };
}

export async function findObjects(
  objects: readonly ListedObject[],
  { paths, archive, folder }: Places,
): Promise<Sought[]> {
  const [find, limit] = [finderIn(paths), pLimit(AT_ONCE)];
  const found = await limit.map(objects, find);
  const fetched = new Set(objects.filter(({ etag }, index) => archive && etag && !found[index]?.path));
  if (fetched.size > 0)
    note(
      `Fetching ${counted(fetched.size, 'object')} of ${counted(
        sumBy([...fetched], ({ size }) => size),
        'byte',
      )} from the archive`,
    );
  const buckets = archive && new Buckets(archive);
  try {
    return await limit.map(objects, async (object, index) => {
      // Two files may have one name, and one object may have been read twice with different filters.
      const path = join(folder, String(index), object.key);
      const { path: source, differs } = found[index] ?? {};
      if (source || fetched.has(object)) mkdirSync(dirname(path), { recursive: true });
      if (buckets && fetched.has(object)) return download(object, path, buckets);
      if (source) symlinkSync(source, path);
      return { object, path: source && path, differs };
    });
  } finally {
    await buckets?.close();
  }
}
