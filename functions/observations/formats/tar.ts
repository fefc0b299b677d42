import { extract } from 'tar-stream';
import { messageOf } from '../../platform/errors.js';
import { Damage } from '../limits.js';
import type { Bytes } from './bytes.js';

export const TAR_BLOCK = 512;

export interface Member {
  readonly name: string;
  /** Must be read to its end before the next member is asked for. */
  readonly bytes: Bytes;
}

export function isTar(head: Buffer): boolean {
  return head.toString('latin1', 257, 262) === 'ustar' && head.subarray(0, TAR_BLOCK).includes(0);
}

/** Yields the files of a tar archive. If it is truncated or its source fails, the members before that are still yielded. */
export async function* readTar(source: Bytes): AsyncGenerator<Member> {
  const tar = extract();
  const closed = new Promise<void>((done) => tar.on('close', done).on('error', () => undefined));
  let failure: { error: unknown } | undefined;
  let tail: Buffer = Buffer.alloc(0);

  async function feed(): Promise<void> {
    try {
      for await (const chunk of source) {
        tail = Buffer.concat([tail, chunk.subarray(-TAR_BLOCK)]).subarray(-TAR_BLOCK);
        if (!tar.write(chunk)) await drained();
        if (tar.destroyed) return;
      }
    } catch (error) {
      failure = { error };
    }
    tar.end(null);
  }

  let wake = (): void => undefined;
  tar.on('drain', () => wake());
  void closed.then(() => wake());
  const drained = (): Promise<void> => new Promise((done) => (tar.destroyed ? done() : (wake = done)));
  const explained = (cause: unknown): unknown =>
    failure?.error ?? new Damage(`The tar archive is damaged or cut off: ${messageOf(cause)}`, { cause });

  async function* bytesOf(entry: AsyncIterable<unknown>): AsyncGenerator<Buffer> {
    try {
      yield* entry as Bytes;
    } catch (cause) {
      throw explained(cause);
    }
  }

  const feeding = feed();
  try {
    for await (const entry of tar) {
      if (entry.header.type === 'file') yield { name: entry.header.name, bytes: bytesOf(entry) };
      else entry.resume();
    }
  } catch (cause) {
    throw explained(cause);
  } finally {
    tar.destroy();
    await feeding;
  }
  if (failure) throw failure.error;
  if (tail.some(Boolean) || tail.length < TAR_BLOCK) throw explained('it has no end marker');
}
