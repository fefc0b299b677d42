import { hash } from 'node:crypto';
import { binary } from './values.js';

export interface Body {
  readonly bytes: Buffer;
  readonly sha1: string;
}

/** The long texts of one measurement, each encoded and hashed once: they are most of its bytes. */
export class Bodies {
  readonly #known = new Map<unknown, Body>();

  /** The bytes of a text or of a base64 object. Anything else is empty. */
  of(value: unknown): Body {
    let body = this.#known.get(value);
    if (!body) {
      const bytes = typeof value === 'string' ? Buffer.from(value) : (binary(value) ?? Buffer.alloc(0));
      body = { bytes, sha1: hash('sha1', bytes) };
      this.#known.set(value, body);
    }
    return body;
  }
}
