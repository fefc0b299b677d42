import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ALL_TIME, HOUR, parseTime, stepsOf, toIso } from '../../../functions/platform/time.js';

describe('parseTime', () => {
  it.each([
    ['2026-01-18', '2026-01-18T00:00:00Z'],
    ['20260118', '2026-01-18T00:00:00Z'],
    ['2026-01-18T05', '2026-01-18T05:00:00Z'],
    ['2026-01-18t05z', '2026-01-18T05:00:00Z'],
    [' 2026-01-18 05:30 ', '2026-01-18T05:30:00Z'],
    ['2026-01-18T05:30:15.999Z', '2026-01-18T05:30:15Z'],
    ['2026-01-18T05:00:00+03:30', '2026-01-18T01:30:00Z'],
    ['2026-01-18T23:00-0200', '2026-01-19T01:00:00Z'],
  ])('reads %s', (text, expected) => {
    expect(toIso(parseTime(text))).toBe(expected);
  });

  it.each(['01/02/2026', '2026-02-30', '2026-13-01', '2026-01-18T25', 'yesterday', '', '1900-01-01'])(
    'refuses "%s" by name',
    (text) => {
      expect(() => parseTime(text)).toThrow(`"${text}" is not a time`);
    },
  );

  it('reads back every time that it writes', () => {
    fc.assert(
      fc.property(fc.integer({ min: ALL_TIME.from, max: ALL_TIME.to }), (time) => parseTime(toIso(time)) === time),
      { seed: 1 },
    );
  });
});

it('steps through the hours that a half-open range overlaps', () => {
  expect(stepsOf({ from: HOUR + 1, to: 3 * HOUR }, HOUR)).toEqual([HOUR, 2 * HOUR]);
});
