import { openFile } from '../platform/object-store/disk.js';
import type { OpenObject } from '../platform/object-store/object.js';
import { openObject } from '../platform/object-store/s3.js';
import type { Buckets } from './listing/buckets.js';
import type { Source } from './listing/selection.js';

/** Most of the archive's objects are tiny, and waiting for each in turn would take longer than reading it. */
const SMALL_BYTES = 256 * 1024;
const READ_AHEAD = 16;

/** Opens an absolute path, or s3://bucket/key. */
export async function openLocation(location: string, buckets: Buckets): Promise<OpenObject> {
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.*)$/s.exec(location) ?? [];
  return bucket && key ? openObject(await buckets.named(bucket), key) : openFile(location);
}

async function open({ location }: Source, buckets: Buckets): Promise<OpenObject> {
  const object = await openLocation(location, buckets);
  if (object.size > SMALL_BYTES) return object;
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of object.read()) chunks.push(chunk);
  } finally {
    await object.close();
  }
  return {
    ...object,
    async *read() {
      yield* chunks;
    },
    close: async () => undefined,
  };
}

/** Yields each source with the promise of its opened object. Small objects are prefetched. The caller closes each. */
export async function* openEach(
  sources: readonly Source[],
  buckets: Buckets,
): AsyncGenerator<readonly [Source, Promise<OpenObject>]> {
  const ahead = new Map<Source, Promise<OpenObject>>();
  try {
    for (const [at, source] of sources.entries()) {
      for (const next of sources.slice(at, at + READ_AHEAD)) {
        if (ahead.has(next) || (next !== source && next.size > SMALL_BYTES)) continue;
        const opening = open(next, buckets);
        // The error is thrown when this object's turn comes.
        opening.catch(() => undefined);
        ahead.set(next, opening);
      }
      yield [source, ahead.get(source) ?? open(source, buckets)];
      ahead.delete(source);
    }
  } finally {
    await Promise.allSettled([...ahead.values()].map(async (opening) => (await opening).close()));
  }
}
