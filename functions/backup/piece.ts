import { pipeline, type Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { messageOf } from '../platform/errors.js';
import { type BackupStore, isOutOfReach } from './store.js';

const NEWLINE = 0x0a;

function linesIn(chunk: Uint8Array): number {
  let lines = 0;
  for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

/** The JSON Lines of a piece. An error of the store or of gzip is thrown by this stream. */
export async function readPiece(store: BackupStore, file: string): Promise<Readable> {
  return pipeline(await store.read(file), createGunzip(), () => undefined);
}

/** Writes JSON Lines as a piece, and returns how many there were. */
export async function writePiece(store: BackupStore, file: string, lines: AsyncIterable<Uint8Array>): Promise<number> {
  let rows = 0;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of lines) {
      rows += linesIn(chunk);
      yield chunk;
    }
  }
  // An error reaches the store through the last stream.
  await store.write(
    file,
    pipeline(counted, createGzip(), () => undefined),
  );
  return rows;
}

/** Reads a piece to its end, where gzip has its checksum, and says what is wrong with it, if anything is. */
export async function faultOf(store: BackupStore, file: string, leastRows: number): Promise<string | undefined> {
  let rows = 0;
  try {
    for await (const chunk of await readPiece(store, file)) rows += linesIn(chunk as Buffer);
  } catch (error) {
    if (isOutOfReach(error)) throw error;
    return messageOf(error);
  }
  return rows < leastRows ? `it holds ${rows} of its ${leastRows} rows` : undefined;
}
