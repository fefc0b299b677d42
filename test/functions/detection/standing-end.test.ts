import { expect, test } from 'vitest';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { findFall, isDeclared } from '../../../functions/detection/changepoints/fall.js';
import type { Vote } from '../../../functions/detection/votes/vote.js';
import { HOUR } from '../../../functions/platform/time.js';

const BLOCK = { kind: 'standing', failure: 'blocked', symptom: 'timeout' } as const;

/** After how many votes, each of another observer, a standing block is first declared to have ended. */
function endsAfter(failing: boolean[]) {
  const votes = failing.map(
    (fails, index) =>
      ({
        time: index * HOUR,
        observer: String(index),
        vote: fails ? 'blocked' : 'ok',
        symptom: fails ? BLOCK.symptom : '',
      }) as unknown as Vote,
  );
  for (let count = 1; count <= votes.length; count++) {
    const fall = findFall(votes.slice(0, count), BLOCK);
    if (fall && isDeclared(fall)) return count;
  }
  return undefined;
}

const times = <T>(length: number, make: () => T) => Array.from({ length }, make);

test('of 2,000 standing blocks that let one observer in five through, under 2% are taken to have ended', () => {
  const random = seededRandom(1);
  const blocks = times(2000, () => [...times(8, () => true), ...times(40, () => random.next() < 0.8)]);
  expect(blocks.filter((failing) => endsAfter(failing) !== undefined).length).toBeLessThan(40);
});

test('a total standing block that is lifted ends within four good votes', () => {
  expect(endsAfter([...times(30, () => true), ...times(20, () => false)])).toBeLessThanOrEqual(34);
});
