import { expect, it, vi } from 'vitest';
import { ruleSetOf } from '../../../functions/ledger/rule-set.js';
import * as assets from '../../../functions/platform/assets.js';
import { EQUIVALENT_SQL } from '../../../rules/equivalents.js';

it('keeps its name through an edit of the SQL that is declared to change nothing, and through no other', () => {
  const before = ruleSetOf();
  const { sql } = assets;
  const limitThreads = (threads: number) =>
    vi
      .spyOn(assets, 'sql')
      .mockImplementation(
        (name, parts) => sql(name, parts) + (name === 'analysis/stage' ? `, max_threads = ${threads}` : ''),
      );

  limitThreads(4);
  expect(ruleSetOf().id).not.toBe(before.id);
  Object.assign(EQUIVALENT_SQL, { [ruleSetOf().conditionsId]: before.conditionsId });
  expect(ruleSetOf()).toMatchObject({ id: before.id, stage: expect.stringContaining('max_threads = 4') });
  limitThreads(5);
  expect(ruleSetOf().id).not.toBe(before.id);
});
