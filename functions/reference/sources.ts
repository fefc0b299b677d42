import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { once } from 'es-toolkit';
import { extract } from 'tar-stream';
import { UsageError } from '../platform/errors.js';
import { listObjects, openObject, s3Client } from '../platform/object-store/s3.js';
import { parseS3Location } from '../platform/s3-location.js';
import { download, downloadRequired, MAX_BYTES, readBounded } from './download.js';
import { ReferenceRefused } from './revision.js';

/** A tree of files, wherever it lies. Names use `/` and are relative to its top. */
export interface Source {
  readonly location: string;
  readonly isLocal: boolean;
  /** The commit or ETag of a file, if that is known without fetching it. */
  revisionOf(name: string): string | undefined;
  /** Undefined where the place cannot be listed. */
  list(): Promise<string[] | undefined>;
  read(name: string): Promise<Buffer | undefined>;
}

export async function readRequired(source: Source, name: string): Promise<Buffer> {
  const bytes = await source.read(name);
  if (!bytes) throw new ReferenceRefused(`${source.location} has no ${name}`);
  return bytes;
}

async function folderSource(location: string): Promise<Source> {
  if (!existsSync(location)) throw new UsageError(`There is no folder ${location}`);
  if (!statSync(location).isDirectory()) throw new UsageError(`${location} is a file. Give the folder that holds it`);
  const lists = existsSync(join(location, 'lists')) ? await readdir(join(location, 'lists')) : [];
  const names = [...(await readdir(location)), ...lists.map((name) => `lists/${name}`)];
  return {
    location,
    isLocal: true,
    revisionOf: () => undefined,
    list: async () => names,
    async read(name) {
      const found = names.find((each) => each.toLowerCase() === name.toLowerCase());
      return found === undefined ? undefined : readBounded(found, createReadStream(join(location, found)));
    },
  };
}

async function unpack(url: string): Promise<Map<string, Buffer>> {
  const tar = gunzipSync(await downloadRequired(url), { maxOutputLength: MAX_BYTES });
  const files = new Map<string, Buffer>();
  for await (const entry of Readable.from([tar]).pipe(extract())) {
    const bytes = await buffer(entry);
    // A repository's archive has one folder at its top.
    if (entry.header.type === 'file') files.set(entry.header.name.replace(/^[^/]*\//, ''), bytes);
  }
  return files;
}

function tarballSource(location: string, url: string, commit?: string): Source {
  const unpacked = once(() => unpack(url));
  return {
    location,
    isLocal: false,
    revisionOf: () => commit,
    list: async () => [...(await unpacked()).keys()],
    read: async (name) => (await unpacked()).get(name),
  };
}

/**
 * Asks for the head commit as `git ls-remote` does. GitHub's REST API allows an address only 60 anonymous calls
 * an hour, and Lambda's addresses are shared. The files are fetched at that commit, and only if it is new.
 */
async function repositorySource(location: string): Promise<Source> {
  const base = location.replace(/(\.git)?\/?$/, '');
  const refs = await downloadRequired(`${base}.git/info/refs?service=git-upload-pack`);
  const commit = /([0-9a-f]{40}) HEAD\0/.exec(refs.toString('latin1'))?.[1];
  if (!commit) throw new Error(`${location} did not name its head commit`);
  return tarballSource(location, `${base}/archive/${commit}.tar.gz`, commit);
}

function webSource(location: string): Source {
  const base = location.replace(/\/?$/, '/');
  return {
    location,
    isLocal: false,
    revisionOf: () => undefined,
    async list() {
      const index = await download(base);
      return index && [...index.toString().matchAll(/href="(?:[^"]*\/)?([^"/?]+)"/g)].map(([, name = '']) => name);
    },
    read: (name) => download(base + name),
  };
}

/** A prefix of a public bucket. */
async function bucketSource(location: string): Promise<Source> {
  const { name, prefix } = parseS3Location(location);
  const bucket = { name, client: await s3Client({ region: 'eu-central-1', signed: false }) };
  const objects = new Map(
    (await listObjects(bucket, prefix)).map((object) => [object.key.slice(prefix.length), object]),
  );
  return {
    location,
    isLocal: false,
    revisionOf: (file) => objects.get(file)?.etag,
    list: async () => [...objects.keys()],
    read: async (file) =>
      objects.has(file) ? readBounded(file, (await openObject(bucket, prefix + file)).read()) : undefined,
  };
}

export async function openSource(location: string): Promise<Source> {
  if (location.startsWith('s3://')) return bucketSource(location);
  if (!/^https?:\/\//i.test(location)) return folderSource(location);
  if (/\.(tar\.gz|tgz)$/i.test(location)) return tarballSource(location, location);
  if (/^https:\/\/github\.com\/[^/]+\/[^/]+\/?$|\.git\/?$/i.test(location)) return repositorySource(location);
  return webSource(location);
}
