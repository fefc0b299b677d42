import { sql } from '../../platform/assets.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { type Seconds, toIso } from '../../platform/time.js';
import { scoredHours } from '../scored-hours.js';
import { hourParams, IN_HOURS, spanOf } from '../steps.js';
import { type Losses, shortfalls, type Slice } from './check.js';

type Unjudged = Record<'hour' | 'analysis_web_measurement' | 'analysis_by_target', number>;

/** The digests of the hours that will not be scored from tier 1 again. */
async function settledHours(db: Database, hours: readonly Seconds[]): Promise<Map<Seconds, string>> {
  const scored = await scoredHours(db, { starts: spanOf(hours) });
  return new Map(scored.filter(({ hasRuleMatches }) => hasRuleMatches).map(({ hour, digest }) => [hour, digest]));
}

/** Tier 2: in an hour that is scored, each measurement of tier 1 must have its verdicts. */
export async function checkJudgments(db: Database, { hours }: Slice): Promise<Losses> {
  const before = await settledHours(db, hours);
  const settled = hours.filter((hour) => before.has(hour));
  const statement = sql('verify/unjudged', { in_hours: IN_HOURS });
  const found = settled.length > 0 ? await db.query<Unjudged>(statement, hourParams(settled)) : [];
  // Measurements that another run has read meanwhile are unscored, not lost.
  const after = found.length > 0 ? await settledHours(db, settled) : before;
  const short = found.filter(({ hour }) => after.get(hour) === before.get(hour));
  return {
    losses: short.map(({ hour, ...counts }) => ({ tier: 2, unit: toIso(hour), missing: shortfalls(counts) })),
    async makeStale() {
      const row_version = await takeVersion(db);
      await db.insert(
        'ledger_steps',
        short.map(({ hour }) => ({ step: 'score', unit: hour, status: 'started', digest: '', row_version })),
      );
    },
  };
}
