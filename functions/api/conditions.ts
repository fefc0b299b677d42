import { type Among, setAsideSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import { ALL_TIME, type Seconds, type TimeRange } from '../platform/time.js';
import { type Bounds, rangeFrom } from './parameters.js';

type Value = string | number;

/** A WHERE clause. Column names come from our own code, and every value goes in a query parameter. */
export class Conditions {
  private readonly clauses: string[] = ['1'];
  private range = ALL_TIME;

  /** Give the `params` of another clause of the same statement. */
  constructor(readonly params: Record<string, unknown> = {}) {}

  /** The placeholder of a new parameter. */
  bind(value: unknown, type: string): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `{${name}:${type}}`;
  }

  add(clause: string): this {
    this.clauses.push(`(${clause})`);
    return this;
  }

  /** Each column must have the value, or one of the values. Nothing, or an empty list, lets all through. */
  equal(filters: Readonly<Record<string, Value | readonly Value[] | undefined>>): this {
    for (const [column, wanted] of Object.entries(filters)) {
      const values = [wanted ?? []].flat();
      if (values.length > 0)
        this.add(
          `${column} IN ${this.bind(values, typeof values[0] === 'number' ? 'Array(UInt32)' : 'Array(String)')}`,
        );
    }
    return this;
  }

  during({ from, to }: TimeRange, column = 'measurement_start_time'): this {
    this.range = { from: Math.max(from, this.range.from), to: Math.min(to, this.range.to) };
    return this.add(`${column} >= ${this.bind(from, 'DateTime')} AND ${column} < ${this.bind(to, 'DateTime')}`);
  }

  /**
   * A condition that leaves out what is excluded or flagged, as every figure must. `column` holds `id`, if a table
   * knows a measurement by a hash. Set the range first: it bounds the search, as does `among`.
   */
  isCounted({
    range = this.range,
    column = 'measurement_id',
    id = 'measurement_id',
    among = 'all' as Among,
  } = {}): string {
    const ids = setAsideSql({ among })
      .replaceAll('{from:DateTime}', this.bind(range.from, 'DateTime'))
      .replaceAll('{to:DateTime}', this.bind(range.to, 'DateTime'));
    return `${column} NOT IN (SELECT ${id} FROM (\n${ids}\n))`;
  }

  counted(range = this.range): this {
    return this.add(this.isCounted({ range }));
  }

  /** The range that was asked for, or a default one unless the rows are named by an id. */
  within(
    bounds: Bounds,
    { now, days, isNamed }: { readonly now: Seconds; readonly days: number; readonly isNamed: boolean },
  ): this {
    return this.during(
      isNamed
        ? { from: bounds.since ?? ALL_TIME.from, to: bounds.until ?? ALL_TIME.to }
        : rangeFrom(bounds, { now, days }),
    );
  }

  /**
   * Rows of any tier, of the measurements that have, or once had, these uids. Only tier 2 knows those that were
   * imported. The subquery turns a uid into the tables' sort keys.
   */
  judged(uids: readonly string[]): this {
    if (uids.length === 0) return this;
    const list = this.bind(uids, 'Array(String)');
    const key = 'toDate(measurement_start_time), measurement_start_time, measurement_id';
    return this.add(`(${key}) IN (SELECT ${key} FROM (\n${sql('queries/uid_owners', { uids: list })}\n))`);
  }

  /** The same, for tier 1. */
  observed(uids: readonly string[]): this {
    return this.judged(uids);
  }

  toString(): string {
    return this.clauses.join(' AND ');
  }
}
