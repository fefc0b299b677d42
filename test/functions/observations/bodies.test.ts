import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { Bodies } from '../../../functions/observations/measurement/bodies.js';

it.each([
  ['ASCII', 'a'.repeat(5000)],
  ['Latin-1', 'é\0ÿ'.repeat(5000)],
  ['a byte-order mark and wide characters', `\ufeff${'禁止 🚫 '.repeat(5000)}`],
  ['half of a surrogate pair at its end', `${'🚫'.repeat(5000)}\ud83d`],
  ['a lone second half', `\udeab${'a'.repeat(5000)}`],
  ['five million characters', 'ж'.repeat(5_000_000)],
])('encodes a page with %s as UTF-8, and keeps its bytes while the next is read', (_, page) => {
  const bodies = new Bodies();
  const { bytes, sha1 } = bodies.of(page);
  bodies.of('другая страница'.repeat(1000));
  expect(bytes.equals(Buffer.from(page))).toBe(true);
  expect(sha1).toBe(hash('sha1', page));
});
