import { expect, it } from 'vitest';
import { slicesOf } from '../../../functions/ledger/verify/verify.js';
import { DAY } from '../../../functions/platform/time.js';

it('checks small days together and a large day alone, and leaves none out', () => {
  const sizes = { 9: 40_000, 8: 60_000, 7: 1, 6: 2_000_000, 3: 10, 0: 10 };
  const days = Object.entries(sizes).map(([day, measurements]) => ({ day: Number(day) * DAY, measurements }));
  expect(slicesOf(days.toReversed()).map(({ from, to }) => [from / DAY, to / DAY])).toEqual([
    [8, 10],
    [7, 8],
    [6, 7],
    [0, 4],
  ]);
});
