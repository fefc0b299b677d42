import { expect, it } from 'vitest';
import { bySeverity, type Counted, NO_OBSERVERS, stateOf } from '../../../functions/api/observers.js';

const row = (seen: object, n_blocked = 0, n_blocks = 0): Counted => ({
  cell: { verdict: 'ok', n_blocked, n_down: 0 },
  seen: { ...NO_OBSERVERS, ...seen },
  n_blocks,
});

it('does not explain away a declared block by the failures of another network', () => {
  const seen = { n_observers: 12, n_affected: 6, blocked_share: 0.5, explained_share: 0.5 };
  expect(stateOf(row({ ...seen, n_declared: 6 }, 12, 1))).toBe('partly');
  expect(stateOf(row(seen, 12))).toBe('explained');
});

it('never calls a row OK that holds a block, however small its share', () => {
  const seen = { n_observers: 900, n_affected: 9, blocked_share: 0.01 };
  expect([stateOf(row(seen, 9)), stateOf(row(seen, 9, 1))]).toEqual(['ok', 'partly']);
});

it('ranks a block first, and a lone failure above any number of observers who saw none', () => {
  const rows = [
    row({ n_observers: 2 }, 2, 1),
    row({ n_observers: 1, n_observers_blocked: 1 }, 1),
    row({}, 1),
    row({ n_observers: 900 }),
  ];
  expect(rows.toReversed().sort(bySeverity)).toEqual(rows);
});
