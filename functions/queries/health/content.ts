import { sumBy } from 'es-toolkit';
import { sql } from '../../platform/assets.js';
import { queryColumn, queryOne } from '../../platform/database/database.js';
import { KNOWN_FAILURES } from '../../platform/failures.js';
import { DAY } from '../../platform/time.js';
import { type Check, percent } from './check.js';

const MAX_REJECTED_PERCENT = 1;
const MAX_UNKNOWN_PERCENT = 5;
/** With fewer failures than this, a share means little. */
const MIN_FAILURES = 100;
/**
 * A rule is reported as silent if last week's rate predicts this many matches today, and it matched on most of those days.
 */
const EXPECTED_FIRINGS = 50;

type Rejects = Record<'read' | 'rejected' | 'bad', number>;

const rejects: Check = {
  name: 'reject-rate',
  severity: 'routine',
  description: 'Much of the recent input was rejected, or objects are damaged or unreadable',
  unit: 'percent',
  async read({ db, now }) {
    const since = Math.floor((now() - DAY) * 1e6);
    const { read, rejected, bad } = await queryOne<Rejects>(db, sql('health/rejects'), { since });
    const value = percent(rejected, read);
    return {
      ok: value <= MAX_REJECTED_PERCENT && bad === 0,
      value,
      detail: `${rejected} of ${read} entries rejected in a day (limit ${MAX_REJECTED_PERCENT}%); ${bad} objects damaged or unread`,
    };
  },
};

const unknownFailures: Check = {
  name: 'unknown-failures',
  severity: 'routine',
  description: 'Probes report failures under names that the rules do not know',
  unit: 'percent',
  async read({ db, now }) {
    const rows = await db.query<{ failure: string; n: number }>(sql('health/failures'), { to: Math.floor(now()) });
    const unknown = rows.filter(({ failure }) => !KNOWN_FAILURES.includes(failure));
    const total = (list: typeof rows): number => sumBy(list, ({ n }) => n);
    const value = percent(total(unknown), total(rows));
    const commonest = unknown
      .slice(0, 3)
      .map(({ failure }) => `; ${failure}`)
      .join('');
    return {
      ok: value <= MAX_UNKNOWN_PERCENT || total(rows) < MIN_FAILURES,
      value,
      detail: `${total(unknown)} of ${total(rows)} failures in a day (limit ${MAX_UNKNOWN_PERCENT}%)${commonest}`,
    };
  },
};

const silentRules: Check = {
  name: 'silent-rules',
  severity: 'routine',
  description: 'A rule that used to fire every day has stopped',
  unit: 'count',
  async read({ db, now }) {
    const params = { to: Math.floor(now()), expected: EXPECTED_FIRINGS };
    const rules = await queryColumn<string>(db, sql('health/silent_rules'), params);
    return { ok: rules.length === 0, value: rules.length, detail: rules.join(', ') || 'none has stopped' };
  },
};

export const CONTENT_CHECKS: readonly Check[] = [rejects, unknownFailures, silentRules];
