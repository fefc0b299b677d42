import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isTransient } from '../platform/errors.js';
import { listObjects, openObject, s3Client } from '../platform/object-store/s3.js';
import { parseS3Location } from '../platform/s3-location.js';

/** Where backups are stored. Files are written atomically. */
export interface BackupStore {
  /**
   * The names of the files in a folder, each with a seal: a tag that changes whenever the bytes do. A local disk gives
   * no seal, since it can corrupt a file silently.
   */
  list(folder: string): Promise<Map<string, string | undefined>>;
  write(name: string, body: Readable): Promise<void>;
  read(name: string): Promise<Readable>;
  remove(name: string): Promise<void>;
  close(): void;
}

/** Whether a read failed because the store was unreachable or denied access, which says nothing about the file. */
export function isOutOfReach(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code, $metadata } = error as { code?: string; $metadata?: { httpStatusCode?: number } };
  const isRefused = code === 'EACCES' || ($metadata !== undefined && $metadata.httpStatusCode !== 404);
  return isRefused || isTransient(error) || isOutOfReach(error.cause);
}

function folderStore(root: string): BackupStore {
  return {
    async list(folder) {
      const names = existsSync(join(root, folder)) ? await readdir(join(root, folder)) : [];
      return new Map(
        names.filter((name) => !name.endsWith('.partial')).map((name) => [`${folder}/${name}`, undefined]),
      );
    },
    async write(name, body) {
      const path = join(root, name);
      await mkdir(dirname(path), { recursive: true });
      await pipeline(body, createWriteStream(`${path}.partial`, { flush: true }));
      await rename(`${path}.partial`, path);
    },
    read: async (name) => createReadStream(join(root, name)),
    remove: (name) => rm(join(root, name), { force: true }),
    close: () => undefined,
  };
}

async function bucketStore(location: string): Promise<BackupStore> {
  const { name: bucketName, prefix } = parseS3Location(location);
  const client = await s3Client({ region: process.env.AWS_REGION ?? 'us-east-1', signed: true });
  const bucket = { client, name: bucketName };
  const { DeleteObjectCommand } = await import('@aws-sdk/client-s3');
  const { Upload } = await import('@aws-sdk/lib-storage');
  return {
    list: async (folder) =>
      new Map(
        (await listObjects(bucket, `${prefix}${folder}/`)).map(({ key, etag }) => [
          key.slice(prefix.length),
          etag || undefined,
        ]),
      ),
    async write(name, Body) {
      await new Upload({ client, params: { Bucket: bucketName, Key: prefix + name, Body } }).done();
    },
    read: async (name) => Readable.from((await openObject(bucket, prefix + name)).read()),
    async remove(name) {
      await client.send(new DeleteObjectCommand({ Bucket: bucketName, Key: prefix + name }));
    },
    close: () => client.destroy(),
  };
}

export async function withStore<Result>(
  location: string,
  work: (store: BackupStore) => Promise<Result>,
): Promise<Result> {
  const store = location.startsWith('s3://') ? await bucketStore(location) : folderStore(location);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}
