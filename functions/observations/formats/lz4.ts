import lz4 from 'lz4js';
import xxhash from 'xxhash-wasm';
import { Damage } from '../limits.js';
import type { Bytes } from './bytes.js';

export const LZ4_MAGIC = 0x184d2204;
/** A block may refer to this many bytes before it. */
const WINDOW = 64 * 1024;
const FLAG = { dictionary: 0x01, contentChecksum: 0x04, contentSize: 0x08, blockChecksum: 0x10 };

let hashers: ReturnType<typeof xxhash> | undefined;

/** Gives the next bytes of a stream, fewer only at its end. */
function readerOf(iterator: AsyncIterator<Buffer>): (length: number) => Promise<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  return async (length) => {
    const chunks = [held];
    for (let size = held.length; size < length;) {
      const next = await iterator.next();
      if (next.done) break;
      chunks.push(next.value);
      size += next.value.length;
    }
    const all = chunks.length > 1 ? Buffer.concat(chunks) : held;
    held = all.subarray(length);
    return all.subarray(0, length);
  };
}

/**
 * The length of the complete, in-bounds sequences at the start of a block, and of their output. lz4js validates nothing
 * and cannot stream, so frames are parsed here and it decodes only valid blocks.
 */
function soundPart(block: Buffer, history: number, capacity: number): { input: number; output: number } {
  const sound = { input: 0, output: 0 };
  let at = 0;
  const lengthOf = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[at++] === 255) length += block[at] ?? Infinity;
    return length;
  };
  while (at < block.length) {
    const token = block[at++] ?? 0;
    const literals = lengthOf(token >> 4);
    let output = sound.output + literals;
    at += literals;
    if (at < block.length) {
      const distance = (block[at++] ?? 0) | ((block[at++] ?? 0) << 8);
      if (distance === 0 || distance > history + output) break;
      output += lengthOf(token & 15) + 4;
    }
    if (at > block.length || output > capacity) break;
    sound.input = at;
    sound.output = output;
  }
  return sound;
}

async function* readFrame(take: (length: number) => Promise<Buffer>): AsyncGenerator<Buffer> {
  async function need(length: number): Promise<Buffer> {
    const bytes = await take(length);
    if (bytes.length < length) throw new Damage('The LZ4 data is cut off');
    return bytes;
  }
  const [flags = 0, descriptor = 0] = await need(2);
  if (flags >> 6 !== 1 || flags & FLAG.dictionary) throw new Damage('The LZ4 frame is of an unknown kind');
  const capacity = 1 << (8 + 2 * ((descriptor >> 4) & 7));
  await need(flags & FLAG.contentSize ? 9 : 1);
  const checksum = flags & FLAG.contentChecksum ? (await (hashers ??= xxhash())).create32() : undefined;
  let history: Buffer = Buffer.alloc(0);

  for (let header; (header = (await need(4)).readUInt32LE()) !== 0;) {
    const size = header & 0x7fffffff;
    if (size > capacity) throw new Damage('An LZ4 block is larger than its frame allows');
    const block = await take(size);
    const isStored = header !== size;
    const sound = isStored ? { input: block.length, output: block.length } : soundPart(block, history.length, capacity);
    const window = Buffer.allocUnsafe(history.length + sound.output);
    history.copy(window);
    if (isStored) block.copy(window, history.length);
    else lz4.decompressBlock(block, window, 0, sound.input, history.length);
    const output = window.subarray(history.length);
    checksum?.update(output);
    yield output;
    if (sound.input < size) throw new Damage(`The LZ4 data is ${block.length < size ? 'cut off' : 'damaged'}`);
    history = window.subarray(-WINDOW);
    if (flags & FLAG.blockChecksum) await need(4);
  }
  if (checksum && checksum.digest() !== (await need(4)).readUInt32LE()) throw new Damage('The LZ4 checksum is wrong');
}

/** Decompresses LZ4 frames, a block at a time. */
export async function* unlz4(source: Bytes): AsyncGenerator<Buffer> {
  const iterator = source[Symbol.asyncIterator]();
  const take = readerOf(iterator);
  try {
    for (let magic; (magic = await take(4)).length > 0;) {
      if (magic.length < 4 || magic.readUInt32LE() !== LZ4_MAGIC) throw new Damage('Other data follows the LZ4 frame');
      yield* readFrame(take);
    }
  } finally {
    await iterator.return?.();
  }
}
