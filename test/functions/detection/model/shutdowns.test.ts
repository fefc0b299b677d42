// A network's volume of sessions, beside a steady country and world.
import { describe, expect, test } from 'vitest';
import { detectInMemory, inputOf } from '../../../../bench/scorecard/model.js';
import { seededRandom } from '../../../../cli/synthetic/random.js';
import { DAY, HOUR, stepsOf } from '../../../../functions/platform/time.js';
import { A, START, visit } from '../../../support/model.js';

const range = { from: START, to: START + 24 * DAY };
const dayOf = (hour: number) => Math.floor((hour - START) / DAY);

type Rate = (hour: number) => number;

function eventsWith(seed: number, rateAt: Rate, otherAt: Rate = () => 40) {
  const random = seededRandom(seed);
  const hours = stepsOf(range, HOUR);
  const sources = hours.flatMap((hour) =>
    [rateAt(hour), otherAt(hour)].flatMap((rate, network) =>
      Array.from({ length: 60 }, (_, source) => ({ hour, probe_asn: 64500 + network, source, sessions: 1 })).filter(
        () => random.chance(rate / 60),
      ),
    ),
  );
  const { votes } = inputOf({
    visits: [visit(range.from, A, 'ok'), visit(range.to - 12 * HOUR, A, 'ok')],
    loads: [range],
  });
  const presence = new Map([['XA', { sources, world: new Map(hours.map((hour) => [hour, 1000])) }]]);
  return detectInMemory({ votes, presence });
}

const shutdownsWith = (seed: number, rateAt: Rate) =>
  eventsWith(seed, rateAt).map(({ started_at, blocks }) => [dayOf(started_at), blocks[0].probe_asn]);

describe.each([1, 2])('a network (%i)', (seed) => {
  test('that falls silent for a day is shut down', () => {
    expect(shutdownsWith(seed, (hour) => (dayOf(hour) === 18 ? 0 : 4))).toEqual([[18, 64500]]);
  });

  test('that stays silent does not come back with its country', () => {
    const silent = (days: number, rate: number) => (hour: number) =>
      dayOf(hour) >= 18 && dayOf(hour) < 18 + days ? 0 : rate;
    const blocks = eventsWith(seed, silent(3, 8), silent(1, 40)).flatMap((event) => event.blocks);
    expect(blocks.map(({ probe_asn, ends }) => [probe_asn, ends.map(dayOf)]).sort()).toEqual([
      [64500, [21]],
      [64501, [19]],
    ]);
  });

  test('that goes back to its few sessions after a campaign is not', () => {
    expect(shutdownsWith(seed, (hour) => (dayOf(hour) < 3 || dayOf(hour) > 6 ? 0.6 : 12))).toEqual([]);
  });

  test('of offices that rest every weekend is not', () => {
    expect(shutdownsWith(seed, (hour) => (dayOf(hour) % 7 < 2 ? 0 : 12))).toEqual([]);
  });

  test('whose users come and go for hours at a time is not', () => {
    const random = seededRandom(seed);
    const spells = Array.from({ length: 24 * 4 }, () => (random.chance(0.3) ? 0.5 : 12));
    expect(shutdownsWith(seed, (hour) => spells[Math.floor((hour - START) / (6 * HOUR))])).toEqual([]);
  });
});
