import { hash } from 'node:crypto';
import { binary } from './values.js';

export interface Body {
  readonly bytes: Buffer;
  readonly sha1: string;
}

/** Begins the text that stands in for a body that was taken out of its JSON. */
export const STAND_IN = 'body ';

const EMPTY: Body = { bytes: Buffer.alloc(0), sha1: hash('sha1', '') };

/** The long texts of one measurement, each encoded and hashed once. Read a body only through this. */
export class Bodies {
  readonly #known = new Map<unknown, Body>();

  constructor(takenOut: ReadonlyMap<string, Buffer> = new Map()) {
    for (const [standIn, bytes] of takenOut) this.#known.set(standIn, { bytes, sha1: hash('sha1', bytes) });
  }

  /** The SHA-1 of any long text. Most are certificates, which are not kept: looking one up costs more than hashing it. */
  sha1Of(text: string): string {
    return (text.startsWith(STAND_IN) ? this.#known.get(text)?.sha1 : undefined) ?? hash('sha1', text);
  }

  /** The bytes of a text or of a base64 object. Anything else is empty. */
  of(value: unknown): Body {
    if (!value) return EMPTY;
    let body = this.#known.get(value);
    if (!body) {
      const bytes = typeof value === 'string' ? Buffer.from(value) : (binary(value) ?? EMPTY.bytes);
      body = { bytes, sha1: hash('sha1', bytes) };
      this.#known.set(value, body);
    }
    return body;
  }
}
