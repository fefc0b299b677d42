import { TransientError } from '../platform/errors.js';
import { ReferenceRefused } from './revision.js';

/** Several times the largest real file, the map of AS names. It also bounds what an archive may expand to. */
export const MAX_BYTES = 400 * 2 ** 20;
const TIMEOUT_MS = 300_000;

export async function readBounded(name: string, chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new ReferenceRefused(`${name} is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB`);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** The body at a URL, or undefined if there is none. */
export async function download(url: string): Promise<Buffer | undefined> {
  const response = await fetch(url, {
    headers: { 'user-agent': 'oonipipe' },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    throw new TransientError(`Cannot reach ${url}: ${String(error.cause ?? error.message)}`, { cause: error });
  });
  if (response.ok) return response.body ? readBounded(url, response.body) : Buffer.alloc(0);
  await response.body?.cancel();
  if (response.status === 404) return undefined;
  const message = `${url} answered ${response.status} ${response.statusText}`;
  throw response.status === 429 || response.status >= 500 ? new TransientError(message) : new Error(message);
}

export async function downloadRequired(url: string): Promise<Buffer> {
  const body = await download(url);
  if (!body) throw new Error(`${url} was not found`);
  return body;
}
