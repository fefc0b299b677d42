import { afterEach, expect, it, vi } from 'vitest';
import { untilVisible } from '../../../functions/platform/database/visibility.js';

afterEach(() => void vi.useRealTimers());

it.each([
  { type: 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO', name: 'RowsNotVisible', tries: 11, waited: 12_080 },
  { type: 'CANNOT_ASSIGN_ALTER', name: 'Error', tries: 11, waited: 12_080 },
  { type: 'SYNTAX_ERROR', name: 'Error', tries: 1, waited: 0 },
])('gives up on $type after $tries tries, with $name', async ({ type, name, tries, waited }) => {
  vi.useFakeTimers({ now: 0 });
  const run = vi.fn(() => Promise.reject(Object.assign(new Error('Rows not visible'), { type })));
  await Promise.all([expect(untilVisible(run)).rejects.toMatchObject({ name }), vi.runAllTimersAsync()]);
  expect([run.mock.calls.length, Date.now()]).toEqual([tries, waited]);
});
