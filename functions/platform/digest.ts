import { createHash } from 'node:crypto';

/** A hash of a JSON value, as sixteen hex digits. Key order counts. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** The same in 36 bits, so that the sum of very many is still exact. */
export function numberOf(value: unknown): number {
  return Number.parseInt(digestOf(value).slice(0, 9), 16);
}
