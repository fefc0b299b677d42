import { type Among, setAsideSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import { ALL_TIME, type Seconds, type TimeRange } from '../platform/time.js';
import { type Bounds, rangeFrom } from './parameters.js';

type Value = string | number;

/** A WHERE clause. Column names come from our own code, and every value goes in a query parameter. */
export class Conditions {
  private readonly clauses: string[] = ['1'];
  private range = ALL_TIME;

  /** To use two clauses in one statement, pass the `params` of the first. */
  constructor(readonly params: Record<string, unknown> = {}) {}

  /** Adds a query parameter and returns its placeholder. */
  bind(value: unknown, type: string): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `{${name}:${type}}`;
  }

  add(clause: string): this {
    this.clauses.push(`(${clause})`);
    return this;
  }

  /** Each column must equal its value, or one of its values. Undefined or an empty list adds no condition. */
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
   * SQL that leaves out excluded and flagged measurements, as every count must. Call `during` first, since the range
   * and `among` bound the subquery. For a table that stores a hash of the id, give its `column` and the hash expression
   * as `id`.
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

  /**
   * Filters by the requested range. Its default is the last `days`, or all time if the request selects rows by an id.
   */
  within(
    bounds: Bounds,
    { now, days, hasId }: { readonly now: Seconds; readonly days: number; readonly hasId: boolean },
  ): this {
    return this.during(
      hasId
        ? { from: bounds.since ?? ALL_TIME.from, to: bounds.until ?? ALL_TIME.to }
        : rangeFrom(bounds, { now, days }),
    );
  }

  /**
   * Keeps the rows, in any tier, of the measurements with these current or former uids. The subquery turns each uid
   * into the tables' sort key, so that the primary index is used.
   */
  withUids(uids: readonly string[]): this {
    if (uids.length === 0) return this;
    const list = this.bind(uids, 'Array(String)');
    const key = 'toDate(measurement_start_time), measurement_start_time, measurement_id';
    return this.add(`(${key}) IN (SELECT ${key} FROM (\n${sql('queries/uid_owners', { uids: list })}\n))`);
  }

  toString(): string {
    return this.clauses.join(' AND ');
  }
}
