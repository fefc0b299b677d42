import { createHash } from 'node:crypto';

/** Sixteen hex digits that name a JSON value. Key order counts. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
