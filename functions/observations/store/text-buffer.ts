const FIRST_BYTES = 64 * 1024;
const NOTHING = Buffer.alloc(0);

/** Text that is kept as UTF-8, outside the heap, and reaches the database without another copy. */
export class TextBuffer {
  #bytes = NOTHING;
  #length = 0;

  get length(): number {
    return this.#length;
  }

  #reserve(more: number): Buffer {
    if (this.#length + more <= this.#bytes.length) return this.#bytes;
    // Pages that are never written cost nothing, so it grows in large steps.
    const larger = Buffer.allocUnsafeSlow(Math.max(FIRST_BYTES, 8 * this.#bytes.length, 2 * (this.#length + more)));
    this.#bytes.copy(larger, 0, 0, this.#length);
    return (this.#bytes = larger);
  }

  add(text: string): void {
    const written = this.#reserve(3 * text.length).write(text, this.#length);
    this.#length += written;
  }

  /** Adds again what was added between two lengths. */
  repeat(start: number, end: number): void {
    this.#reserve(end - start).copyWithin(this.#length, start, end);
    this.#length += end - start;
  }

  /** Returns the bytes, which the caller then owns, and empties the buffer. */
  take(): Buffer {
    const taken = this.#bytes.subarray(0, this.#length);
    this.#bytes = NOTHING;
    this.#length = 0;
    return taken;
  }
}
