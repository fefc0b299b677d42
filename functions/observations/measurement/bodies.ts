import { hash } from 'node:crypto';
import { binary } from './values.js';

export interface Body {
  readonly bytes: Buffer;
  readonly sha1: string;
}

/** A string this long is a page. Shorter ones are mostly certificates, which cost less to hash than to look up. */
const PAGE_CHARACTERS = 4096;

/** More than any real measurement has. V8 hashes a long text by its length, so many of one length make a Map slow. */
const MOST_KEPT = 64;

const EMPTY: Body = { bytes: Buffer.alloc(0), sha1: hash('sha1', '') };

/** The long texts of one measurement, each encoded and hashed once. Read a body only through this. */
export class Bodies {
  readonly #known = new Map<unknown, Body>();

  sha1Of(text: string): string {
    return text.length < PAGE_CHARACTERS ? hash('sha1', text) : this.of(text).sha1;
  }

  /** The bytes of a text or of a base64 object. Anything else is empty. */
  of(value: unknown): Body {
    if (!value) return EMPTY;
    let body = this.#known.get(value);
    if (!body) {
      const bytes = typeof value === 'string' ? Buffer.from(value) : (binary(value) ?? EMPTY.bytes);
      body = { bytes, sha1: hash('sha1', bytes) };
      if (this.#known.size < MOST_KEPT) this.#known.set(value, body);
    }
    return body;
  }
}
