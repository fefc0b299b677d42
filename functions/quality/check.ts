import { sumBy } from 'es-toolkit';
import { SAME_LENGTH } from '../../rules/candidates.js';
import { CDN_HEADERS, CDN_SERVERS, CHALLENGE_HEADERS, WEBSITE_TESTS } from '../../rules/pages.js';
import { BURST_COLUMNS, CLOCK_ERROR, HAS_WRONG_CLOCK, IS_LATE, THRESHOLDS } from '../../rules/quality.js';
import { countAhead } from '../ledger/count-ahead.js';
import { type HourSelection, type IngestedHour, ingestedHours, isDropped } from '../ledger/hours.js';
import { excludedSql } from '../ledger/set-aside.js';
import { hourParams, IN_HOURS, runStep, staleUnits } from '../ledger/steps.js';
import { seesTierOne } from '../ledger/tier-1-seen.js';
import { sql } from '../platform/assets.js';
import { type Database, queryOne, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { type Seconds, startOfDay } from '../platform/time.js';

const HOURS_PER_ROUND = 10_000;
/** Bounds the memory of the statement that compares each measurement with its control. */
const MEASUREMENTS_PER_ROUND = 300_000;

export interface QualityResult {
  readonly hours: number;
  readonly findings: number;
  readonly remaining: number;
}

function faultsStatement(): string {
  return sql('quality/faults', {
    in_hours: IN_HOURS,
    sees_tier_1: seesTierOne(['measurements'], IN_HOURS),
    excluded: excludedSql({ among: 'measurements' }),
    burst_columns: BURST_COLUMNS,
    clock_error: CLOCK_ERROR,
    has_wrong_clock: HAS_WRONG_CLOCK,
    is_late: IS_LATE,
  });
}

const SIGNS = {
  same_length: SAME_LENGTH,
  challenge_headers: CHALLENGE_HEADERS,
  cdn_servers: CDN_SERVERS,
  cdn_headers: CDN_HEADERS,
  website_tests: WEBSITE_TESTS,
};

/** Fingerprint candidates are searched for in weeks of data. Storing the mismatches with the control once keeps that fast. */
function mismatchesStatement(): string {
  const sees_tier_1 = seesTierOne(['obs_web', 'obs_web_ctrl'], IN_HOURS);
  return sql('quality/mismatches', { in_hours: IN_HOURS, sees_tier_1 });
}

function digestsOf(hours: readonly IngestedHour[]): Map<Seconds, string> {
  const method = digestOf([THRESHOLDS, faultsStatement(), SIGNS, mismatchesStatement()]);
  return new Map(hours.map(({ hour, digest }) => [hour, digestOf([method, digest])]));
}

/** Checks the stale hours of a selection. */
export async function checkQuality(db: Database, selection: HourSelection): Promise<QualityResult> {
  const touched = (await ingestedHours(db, selection)).filter((hour) => !isDropped(hour));
  const stale = new Set(await staleUnits(db, 'quality', digestsOf(touched)));
  const hours: Seconds[] = [];
  let size = 0;
  for (const { hour, measurements } of touched.filter((each) => stale.has(each.hour)).slice(0, HOURS_PER_ROUND)) {
    if (size >= MEASUREMENTS_PER_ROUND) break;
    hours.push(hour);
    size += measurements;
  }
  if (hours.length === 0) return { hours: 0, findings: 0, remaining: 0 };

  const params = hourParams(hours);
  let receipts = 0;
  await runStep({
    db,
    step: 'quality',
    async digests() {
      const wanted = new Set(hours);
      const now = (await ingestedHours(db, { starts: { from: params.from, to: params.to } })).filter(({ hour }) =>
        wanted.has(hour),
      );
      receipts = sumBy(now, (hour) => hour.receipts);
      return digestsOf(now);
    },
    async work({ version, statement }) {
      await db.command(faultsStatement(), { ...THRESHOLDS, ...params, receipts, version }, statement('findings'));
      await db.command(sql('quality/withdraw'), { hours, version });
      await db.command(mismatchesStatement(), { ...SIGNS, ...params, receipts, version }, statement('oddities'));
      await db.command(sql('quality/supersede_mismatches'), { ...params, version });
    },
  });
  // The scoring may have counted these days before their flags were stored.
  await countAhead(db, new Set(hours.map(startOfDay)), await takeVersion(db));
  const { findings } = await queryOne<{ findings: number }>(db, sql('quality/count'), { hours });
  return { hours: hours.length, findings, remaining: stale.size - hours.length };
}
