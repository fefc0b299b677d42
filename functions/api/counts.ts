// A month of a large country takes seconds to count in tier 2. These subqueries read the smallest table that has all the
// columns of a request, and tier 2 only for the rest. In each, a row stands for `n` rows of tier 2.
import { gapsIn, measurementsSql, targetCountedDays } from '../ledger/counted.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { TimeRange } from '../platform/time.js';
import { Conditions } from './conditions.js';

/** To use only the date of `measurement_start_time`, name this as the column. */
export const DAY_OF_START = 'day';

const SHARED = [
  DAY_OF_START,
  'target',
  'probe_cc',
  'probe_asn',
  'verdict',
  'mechanism',
  'rule_set',
  'fingerprints_snapshot',
];
const IN_TARGET_COUNTS = [...SHARED, 'test_name', 'probe_as_org_name'];
const IN_BY_TARGET = [...SHARED, 'measurement_start_time'];

interface Reading {
  readonly counts_what: 'judgments' | 'measurements';
  /** The columns that the statement reads, apart from those in its conditions. */
  readonly needs: readonly string[];
  readonly columns: string;
  /** The same subquery on tier 2, under a further condition on the time. */
  fromTier2(during: string): string;
}

/** The precomputed days of the range, and tier 2 for the rest of it. */
async function unionSql(db: Database, where: Conditions, reading: Reading): Promise<string> {
  const { counts_what, needs, columns, fromTier2 } = reading;
  const used = [...where.columns, ...needs];
  const days = used.every((name) => IN_TARGET_COUNTS.includes(name)) ? await targetCountedDays(db, where.range) : [];
  if (days.length === 0) return fromTier2('1');
  const bindAll = (field: 'from' | 'version', type: string): string =>
    where.bind(
      days.map((day) => day[field]),
      `Array(${type})`,
    );
  const statement = sql('api/counted_targets', {
    columns,
    where: String(where),
    is_by_network: String(used.includes('probe_asn')),
    ...(used.includes('target')
      ? { targets: 'targets', counts: 'counts' }
      : { targets: "['']", counts: '[arraySum(counts)]' }),
    counts_what: `'${counts_what}'`,
    days: bindAll('from', 'UInt32'),
    versions: bindAll('version', 'UInt64'),
  });
  const gaps = gapsIn(where.range, days).map((gap) => `(${new Conditions(where.params).during(gap)})`);
  return gaps.length === 0 ? statement : `${statement}\nUNION ALL\n${fromTier2(gaps.join(' OR '))}`;
}

/** `analysis_by_target` does not say who measured, so it would have to look these up in the whole range of tier 2. */
async function hasUploaderExclusions(db: Database, range: TimeRange): Promise<boolean> {
  const statement = `SELECT 1 FROM exclusions FINAL
    WHERE subject != 'object' AND withdrawn_at IS NULL AND since < {to:DateTime} AND until > {from:DateTime} LIMIT 1`;
  return (await db.query(statement, { ...range })).length > 0;
}

interface Wanted {
  /** The columns of tier 2 to return. */
  readonly needs: readonly string[];
  /** Whether `where` names targets. Default: false. */
  readonly isByTarget?: boolean;
}

/**
 * The judgments that pass some conditions, with `n`, and `is_counted` false for those that are set aside. `probe_asn` is
 * always there, but unless it is in `needs` it is right only for a verdict of interference.
 */
export async function judgmentsSql(db: Database, where: Conditions, { needs, isByTarget }: Wanted): Promise<string> {
  const names = needs.map((name) => (name === DAY_OF_START ? 'measurement_start_time' : name));
  const columns = [...new Set([...names, 'probe_asn'])].join(', ');
  const fitsCopy = isByTarget && [...where.columns, ...needs].every((name) => IN_BY_TARGET.includes(name));
  if (fitsCopy && !(await hasUploaderExclusions(db, where.range))) {
    const is_counted = where.isCounted({ column: 'measurement_hash', id: 'sipHash64(measurement_id)' });
    return `SELECT ${columns}, 1 AS n, ${is_counted} AS is_counted FROM analysis_by_target FINAL WHERE ${where}`;
  }
  return unionSql(db, where, {
    counts_what: 'judgments',
    needs,
    columns: `${columns}, n, toUInt8(is_counted) AS is_counted`,
    fromTier2: (during) => `SELECT ${columns}, 1 AS n, ${where.isCounted({ during })} AS is_counted
      FROM analysis_web_measurement FINAL WHERE ${where} AND (${during})`,
  });
}

/**
 * The measurements of any test that pass some conditions and are not set aside, as `measurementsSql` has them. `domain`
 * is there only if `needs` has `target`.
 */
export function domainCountsSql(db: Database, where: Conditions, needs: readonly string[]): Promise<string> {
  const columns = 'measurement_start_time, domain, test_name, probe_cc, probe_asn, verdict, mechanism';
  return unionSql(db, where, {
    counts_what: 'measurements',
    needs,
    columns: `${columns}, n`,
    fromTier2: (during) =>
      `SELECT ${columns}, 1 AS n FROM (\n${measurementsSql(`${where} AND (${during}) AND ${where.isCounted({ during })}`)}\n)`,
  });
}
