import { once } from 'node:events';
import { createGunzip, gunzipSync } from 'node:zlib';
import { Damage } from '../limits.js';
import type { Peeked } from './bytes.js';

/** Input goes in by slices, which bounds the output held at once. */
const SLICE_BYTES = 128 * 1024;
const OUTPUT_BYTES = 1024 * 1024;

/** Most objects are small and valid, and setting up a stream would cost more than inflating them. */
function inOneCall(object: Buffer): Buffer | undefined {
  try {
    return gunzipSync(object, { maxOutputLength: 4 * OUTPUT_BYTES });
  } catch {
    return undefined;
  }
}

/**
 * Decompresses gzip of one or more members, and yields everything before a truncation. At a corrupt byte, zlib
 * withholds its last buffer of output. `pipeline` is not used, since on an error it drops all that it has buffered.
 */
export async function* gunzip({ head, bytes: source }: Peeked, size: number): AsyncGenerator<Buffer> {
  const whole = head.length === size && size <= SLICE_BYTES ? inOneCall(head) : undefined;
  if (whole) return yield whole;
  // A small object gets small buffers, so that a corrupt end does not lose all its data.
  const stream = createGunzip({ chunkSize: Math.min(OUTPUT_BYTES, 1024 + 2 * size) });
  const output: Buffer[] = [];
  let offset = 0;
  let failure: Error | undefined;
  let resume = (): void => undefined;
  stream.on('data', (chunk: Buffer) => output.push(chunk));
  stream.on('error', (error) => {
    failure = error;
    resume();
  });
  const ended = once(stream, 'end').catch(() => undefined);
  try {
    for await (const chunk of source) {
      for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
        const slice = chunk.subarray(at, at + SLICE_BYTES);
        // zlib does not call back after an error.
        await new Promise<void>((done) => stream.write(slice, (resume = () => done())));
        yield* output.splice(0);
        if (failure)
          throw new Damage(`The gzip data is damaged after byte ${offset}: ${failure.message}`, { cause: failure });
        // Zeros after the last member end the stream.
        if (stream.readableEnded) return;
        offset += slice.length;
      }
    }
    stream.end();
    await ended;
    yield* output.splice(0);
    if (failure) throw new Damage(`The gzip data is cut off after ${offset} bytes`, { cause: failure });
  } finally {
    stream.destroy();
  }
}
