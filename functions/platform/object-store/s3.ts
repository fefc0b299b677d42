import { setMaxListeners } from 'node:events';
import type { Readable } from 'node:stream';
import type { ListObjectsV2CommandOutput, S3Client } from '@aws-sdk/client-s3';
import { isTransient, messageOf, TransientError } from '../errors.js';
import type { ListedObject, OpenObject } from './object.js';

/** Tries of one request, with the SDK's backoff, and resumptions in a row that bring no byte. */
const MAX_ATTEMPTS = 6;
/** A body waits unread while rows are inserted, so this is generous. */
const IDLE_TIMEOUT_MS = 60_000;

export interface S3Options {
  readonly region: string;
  /** A public bucket is read unsigned, with no credentials. */
  readonly signed: boolean;
}

export interface Bucket {
  readonly client: S3Client;
  readonly name: string;
  /** Stops requests in flight. Default: none. */
  readonly signal?: AbortSignal;
}

/** The SDK takes a third of a second to load, which a run over files does not pay. */
function sdk(): Promise<typeof import('@aws-sdk/client-s3')> {
  return import('@aws-sdk/client-s3');
}

/** A client for S3, or for the server at AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL. Call `destroy` when done. */
export async function s3Client({ region, signed }: S3Options): Promise<S3Client> {
  const { S3Client: Client } = await sdk();
  const unsigned = {
    credentials: { accessKeyId: '', secretAccessKey: '' },
    signer: { sign: async <Request>(request: Request): Promise<Request> => request },
  };
  return new Client({
    region,
    followRegionRedirects: true,
    forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL),
    maxAttempts: MAX_ATTEMPTS,
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 10_000, socketTimeout: IDLE_TIMEOUT_MS },
    ...(signed ? {} : unsigned),
  });
}

function unquoted(etag = ''): string {
  return etag.replaceAll('"', '');
}

async function listPages(bucket: Bucket, Prefix: string, Delimiter?: string): Promise<ListObjectsV2CommandOutput[]> {
  const { paginateListObjectsV2 } = await sdk();
  const input = { Bucket: bucket.name, Prefix, Delimiter };
  const pages = [];
  for await (const page of paginateListObjectsV2(bucket, input, { abortSignal: bucket.signal })) pages.push(page);
  return pages;
}

/** Every object whose key starts with the prefix. */
export async function listObjects(bucket: Bucket, prefix: string): Promise<ListedObject[]> {
  return (await listPages(bucket, prefix))
    .flatMap(({ Contents = [] }) => Contents)
    .map(({ Key = '', ETag, Size = 0 }) => ({ key: Key, etag: unquoted(ETag), size: Size }));
}

/** The names of the folders directly under a prefix that ends in a slash. */
export async function listFolders(bucket: Bucket, prefix: string): Promise<string[]> {
  return (await listPages(bucket, prefix, '/'))
    .flatMap(({ CommonPrefixes = [] }) => CommonPrefixes)
    .map(({ Prefix = '' }) => Prefix.slice(prefix.length).replace(/\/$/, ''));
}

/** Opens an object. An interrupted download resumes where it stopped, unless the object has been replaced. */
export async function openObject(bucket: Bucket, key: string): Promise<OpenObject> {
  const { GetObjectCommand } = await sdk();
  // Each request in flight listens to the signal, and Node would warn of a leak at the eleventh.
  if (bucket.signal) setMaxListeners(0, bucket.signal);

  async function get(offset: number): Promise<{ etag: string; size: number; body: Readable }> {
    const Range = offset > 0 ? `bytes=${offset}-` : undefined;
    const command = new GetObjectCommand({ Bucket: bucket.name, Key: key, Range });
    const { ETag, ContentLength = 0, Body } = await bucket.client.send(command, { abortSignal: bucket.signal });
    // On Node a body is a stream. An error before it is read is kept by the stream, and thrown by its iterator.
    return { etag: unquoted(ETag), size: ContentLength, body: (Body as Readable).on('error', () => undefined) };
  }

  const { etag, size, body: firstBody } = await get(0);
  let unread: Readable | undefined = firstBody;

  async function bodyFrom(offset: number): Promise<Readable> {
    const again = await get(offset).catch((error: unknown) => {
      if (error instanceof Error && error.name === 'InvalidRange') return undefined;
      throw error;
    });
    if (again?.etag === etag && again.size === size - offset) return again.body;
    again?.body.destroy();
    throw new TransientError(`${key} was replaced while it was read`);
  }

  async function* read(): AsyncGenerator<Buffer> {
    for (let offset = 0, failures = 0; offset < size;) {
      const body = unread ?? (await bodyFrom(offset));
      unread = undefined;
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          offset += chunk.length;
          failures = 0;
          yield chunk;
        }
        if (offset < size) throw new TransientError('the body ended early');
      } catch (cause) {
        bucket.signal?.throwIfAborted();
        if (isTransient(cause) && ++failures < MAX_ATTEMPTS) continue;
        throw new TransientError(`Reading ${key} failed at byte ${offset}: ${messageOf(cause)}`, { cause });
      }
    }
  }

  return { etag, size, read, close: async () => void unread?.destroy() };
}
