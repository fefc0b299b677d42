export type Bytes = AsyncIterable<Buffer>;

export interface Peeked {
  /** At least the bytes asked for, unless there are fewer in all. */
  readonly head: Buffer;
  /** Everything, the head included. */
  readonly bytes: Bytes;
}

/** Reads the start of a stream without consuming it. An error is deferred until the bytes before it have been read. */
export async function peek(source: Bytes, length: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  let failure: { error: unknown } | undefined;
  try {
    for (let size = 0; size < length;) {
      const next = await iterator.next();
      if (next.done) break;
      chunks.push(next.value);
      size += next.value.length;
    }
  } catch (error) {
    failure = { error };
  }
  const head = joined(chunks);
  async function* bytes(): AsyncGenerator<Buffer> {
    try {
      if (head.length > 0) yield head;
      if (failure) throw failure.error;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, bytes: bytes() };
}

export async function* skip(source: Bytes, length: number): AsyncGenerator<Buffer> {
  for await (const chunk of source) {
    if (chunk.length > length) yield chunk.subarray(length);
    length = Math.max(0, length - chunk.length);
  }
}

function joined(chunks: readonly Buffer[]): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

/** Collects the chunks of one entry, and discards them once they exceed a limit. */
export class EntryBuffer {
  readonly #limit: number;
  #pieces: Buffer[] = [];
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get size(): number {
    return this.#size;
  }

  add(piece: Buffer): void {
    this.#size += piece.length;
    if (this.#size > this.#limit) this.#pieces = [];
    else if (piece.length > 0) this.#pieces.push(piece);
  }

  /** Gives the entry, or null if it was too large, and starts the next. */
  take(): Buffer | null {
    const entry = this.#size > this.#limit ? null : joined(this.#pieces);
    this.#pieces = [];
    this.#size = 0;
    return entry;
  }
}
