import { readRepairs, unexaminedParts } from '../../ledger/verify/repairs.js';
import { describeLosses, verify } from '../../ledger/verify/verify.js';
import { DAY, toIso } from '../../platform/time.js';
import type { Check } from './check.js';

/** Today and yesterday. The daily repair goes further back. */
const DAYS_CHECKED = 2;

export const LOSS_CHECK: Check = {
  name: 'lost-rows',
  severity: 'urgent',
  description: 'The database lacks rows that the ledger says were written',
  unit: 'count',
  async read({ db, now }) {
    const parts = await unexaminedParts(db);
    // A repaired loss is still reported for a day, since its cause may remain.
    const repairs = (await readRepairs(db)).filter(({ time, losses }) => losses !== '' && time > now() - DAY);
    const problems = [
      describeLosses(await verify({ db }, { newestDays: DAYS_CHECKED })),
      parts && `ClickHouse has detached parts of ${parts.tables.join(', ')}`,
      ...repairs.map(({ time, losses }) => `the repair of ${toIso(time)} found ${losses}`),
    ].filter(Boolean);
    return { ok: problems.length === 0, value: problems.length, detail: problems.join('; ') || 'none is missing' };
  },
};
