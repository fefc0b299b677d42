// A month of OONI's volume takes seconds to count under FINAL, so the counts of busy days and months are precomputed. A
// query uses those that are still valid, and counts the rest of its range itself.
import { intersectionBy } from 'es-toolkit';
import { arrayOf } from '../../rules/sql-text.js';
import { BY_SEVERITY } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import type { Database, Params } from '../platform/database/database.js';
import { DAY, monthOf, type Seconds, type TimeRange } from '../platform/time.js';
import { isCountedSql } from './set-aside.js';

/** The periods that are precomputed, each in the table `<unit>_counts`. */
export const UNITS = {
  day: { start_of: 'toStartOfDay', endOf: (start: Seconds): Seconds => start + DAY },
  month: { start_of: 'toStartOfMonth', endOf: (start: Seconds): Seconds => monthOf(start).to },
};

export type Unit = keyof typeof UNITS;

export interface CountedPeriod extends TimeRange {
  readonly version: number;
}

/** A row for each measurement of any test, with its most severe verdict. `where` is a condition on the stored rows. */
export function measurementsSql(where: string): string {
  return sql('ledger/measurements', { where, by_severity: arrayOf(BY_SEVERITY) });
}

export const digestsSql = (unit: Unit): string => sql('ledger/set_aside_digests', { start_of: UNITS[unit].start_of });

/** The whole days or months of a range whose counts are still valid, oldest first. */
export async function countedPeriods(db: Database, unit: Unit, { from, to }: TimeRange): Promise<CountedPeriod[]> {
  const { start_of, endOf } = UNITS[unit];
  const statement = sql('ledger/counted_periods', { unit, start_of, digests: digestsSql(unit) });
  const rows = await db.query<{ start: Seconds; version: number }>(statement, { from, to });
  return rows.map(({ start, version }) => ({ from: start, to: endOf(start), version })).filter((each) => each.to <= to);
}

/** Those of the counted days of a range that are in `target_counts` too. */
export async function targetCountedDays(db: Database, range: TimeRange): Promise<CountedPeriod[]> {
  const days = await countedPeriods(db, 'day', range);
  if (days.length === 0) return [];
  const stored = await db.query<{ version: number; from: Seconds }>(sql('ledger/target_counted_days'), { ...range });
  return intersectionBy(days, stored, ({ from, version }) => `${from} ${version}`);
}

/** What is left of a range without some of its parts, which are in order. */
export function gapsIn({ from, to }: TimeRange, parts: readonly TimeRange[]): TimeRange[] {
  return [from, ...parts.map((part) => part.to)]
    .map((start, at) => ({ from: start, to: parts[at]?.from ?? to }))
    .filter((gap) => gap.from < gap.to);
}

/** Subqueries for the measurements of a range, less those that are set aside. They all take `params`. */
export interface Counts {
  readonly params: Params;
  /** By day, country, network, test, verdict and mechanism. `where` is a condition on those. */
  groups(where: string): string;
  /** By month, country and network. */
  readonly networks: string;
  readonly domains: string;
}

interface Wanted {
  /** The units whose counts may be used. */
  readonly units: readonly Unit[];
  /** Monthly groups are stored by network, so with that unit `groups` covers only these networks. Default: none. */
  readonly asns?: readonly number[];
}

export async function readCounts(db: Database, range: TimeRange, { units, asns = [] }: Wanted): Promise<Counts> {
  const months = units.includes('month') ? await countedPeriods(db, 'month', range) : [];
  const rest = gapsIn(range, months);
  const isInRest = (day: TimeRange): boolean => rest.some(({ from, to }) => from <= day.from && day.to <= to);
  const days = (units.includes('day') ? await countedPeriods(db, 'day', range) : []).filter(isInRest);
  const gaps = gapsIn(
    range,
    [...months, ...days].sort((a, b) => a.from - b.from),
  );
  const during =
    gaps
      .map(
        (_, at) => `(measurement_start_time >= {from${at}:DateTime} AND measurement_start_time < {to${at}:DateTime})`,
      )
      .join(' OR ') || 'false';
  const others = (where: string): string => measurementsSql(`${where} AND (${during}) AND ${isCountedSql(during)}`);
  const groups = (where: string): string => sql('ledger/counted_groups', { where, measurements: others(where) });
  return {
    params: {
      ...range,
      ...Object.fromEntries(
        gaps.flatMap(({ from, to }, at) => [
          [`from${at}`, from],
          [`to${at}`, to],
        ]),
      ),
      counted_days: days.map(({ from }) => from),
      counted_months: months.map(({ from }) => from),
      month_versions: months.map(({ version }) => version),
      counted_asns: asns,
    },
    groups,
    networks: sql('ledger/network_totals', { groups: groups('1') }),
    domains: sql('ledger/domain_totals', { measurements: others('1') }),
  };
}
