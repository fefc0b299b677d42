import { expect, it } from 'vitest';
import { NOBODY, stateOf } from '../../../functions/api/observers.js';

it('does not explain away a declared block by the failures of another network', () => {
  const seen = { ...NOBODY, n_observers: 12, n_affected: 6, blocked_share: 0.5, explained_share: 0.5 };
  expect(stateOf({ ...seen, n_declared: 6 }, { verdict: 'likely_blocked' })).toBe('partly');
  expect(stateOf(seen, { verdict: 'likely_blocked' })).toBe('explained');
});
