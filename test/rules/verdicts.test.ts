import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellVerdict, type Tally, VERDICTS } from '../../rules/verdicts.js';

/** Like `2 likely_blocked tcp.timeout, 1 ok`. */
function talliesOf(text: string) {
  return text.split(', ').map((part) => {
    const [count, verdict, mechanism = ''] = part.split(' ');
    return { count: Number(count), verdict, mechanism, witness: part } as Tally;
  });
}

test.each([
  ['2 likely_blocked tcp.timeout, 9 insufficient', 'insufficient', ''],
  ['1 blocked http.blockpage', 'blocked', '1 blocked http.blockpage'],
  ['1 blocked http.blockpage, 20 ok', 'ok', '20 ok'],
  [
    '3 ok, 2 likely_blocked tls.timeout, 1 likely_blocked tcp.reset, 1 impaired throttle',
    'likely_blocked',
    '2 likely_blocked tls.timeout',
  ],
  ['2 likely_blocked tcp.timeout, 2 down tcp.timeout', 'down', '2 down tcp.timeout'],
])('a cell of %s is %s', (text, verdict, witness) => {
  expect(cellVerdict(talliesOf(text))).toMatchObject({ verdict, witness });
});

test("a cell's verdict does not depend on the order of its tallies", () => {
  const tally = fc.record({
    verdict: fc.constantFrom(...VERDICTS),
    mechanism: fc.constantFrom('a', 'b'),
    count: fc.integer({ min: 1, max: 3 }),
  });
  const cell = fc.uniqueArray(tally, { selector: ({ verdict, mechanism }) => verdict + mechanism });
  fc.assert(
    fc.property(cell, (counts) => {
      const tallies = counts.map((one, index) => ({ ...one, witness: String(index) }));
      expect(cellVerdict(tallies.toReversed())).toEqual(cellVerdict(tallies));
    }),
    { seed: 1 },
  );
});
