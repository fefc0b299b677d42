import { once } from 'node:events';
import { createGunzip } from 'node:zlib';
import type { OpenObject } from '../../platform/object-store/object.js';
import { Damage } from '../limits.js';
import { type Bytes, skip } from './bytes.js';

/** Input goes in by slices, which bounds the output held at once. The finer ones close in on damage. */
const SLICE_BYTES = [128 * 1024, 256, 1] as const;
const OUTPUT_BYTES = 1024 * 1024;

class Corruption extends Damage {
  readonly offset: number;

  constructor(offset: number, cause: Error) {
    super(`The gzip data is damaged near byte ${offset}: ${cause.message}`, { cause });
    this.offset = offset;
  }
}

async function* inflate(source: Bytes, sliceAt: (offset: number) => number, chunkSize: number): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize });
  const output: Buffer[] = [];
  let offset = 0;
  let failure: Error | undefined;
  let resume = (): void => undefined;
  gunzip.on('data', (chunk: Buffer) => output.push(chunk));
  gunzip.on('error', (error) => {
    failure = error;
    resume();
  });
  const ended = once(gunzip, 'end').catch(() => undefined);
  try {
    for await (const chunk of source) {
      for (let at = 0; at < chunk.length;) {
        const slice = chunk.subarray(at, at + sliceAt(offset));
        // zlib does not call back after an error.
        await new Promise<void>((done) => gunzip.write(slice, (resume = () => done())));
        yield* output.splice(0);
        if (failure) throw new Corruption(offset, failure);
        // Zeros after the last member end the stream.
        if (gunzip.readableEnded) return;
        at += slice.length;
        offset += slice.length;
      }
    }
    gunzip.end();
    await ended;
    yield* output.splice(0);
    if (failure) throw new Damage(`The gzip data is cut off after ${offset} bytes`, { cause: failure });
  } finally {
    gunzip.destroy();
  }
}

/**
 * Decompresses gzip of one or more members. zlib withholds the output of the slice in which it meets damage, so that
 * slice is read again in finer ones, until every byte before the damage has been given.
 */
export async function* gunzip(source: Bytes, object: Pick<OpenObject, 'read' | 'size'>): AsyncGenerator<Buffer> {
  const chunkSize = Math.min(OUTPUT_BYTES, 1024 + 16 * object.size);
  let given = 0;
  let damageFrom = 0;
  for (const [attempt, fine] of SLICE_BYTES.entries()) {
    const sliceAt = (offset: number): number =>
      offset < damageFrom ? Math.min(SLICE_BYTES[0], damageFrom - offset) : fine;
    try {
      for await (const chunk of skip(inflate(attempt === 0 ? source : object.read(), sliceAt, chunkSize), given)) {
        given += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      if (!(error instanceof Corruption) || fine === 1) throw error;
      damageFrom = error.offset;
    }
  }
}
