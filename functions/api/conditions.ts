import { type Among, setAsideSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import { ALL_TIME, type Seconds, type TimeRange } from '../platform/time.js';
import { type Bounds, rangeFrom } from './parameters.js';

type Value = string | number;

/** A WHERE clause. Column names come from our own code, and every value goes in a query parameter. */
export class Conditions {
  private readonly clauses: string[] = ['1'];
  range = ALL_TIME;
  /** The columns that the clauses read, apart from `during`. They decide which table can answer. */
  readonly columns = new Set<string>();

  /** To use two clauses in one statement, pass the `params` of the first. */
  constructor(readonly params: Record<string, unknown> = {}) {}

  /** The same conditions and parameters, to which others can be added. */
  copy(): Conditions {
    const copy = new Conditions(this.params).add(String(this), [...this.columns]);
    copy.range = this.range;
    return copy;
  }

  /** Adds a query parameter and returns its placeholder. */
  bind(value: unknown, type: string): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `{${name}:${type}}`;
  }

  /** A clause that does not name its columns is taken to need them all. */
  add(clause: string, columns: readonly string[] = ['*']): this {
    for (const column of columns) this.columns.add(column);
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
          [column],
        );
    }
    return this;
  }

  during({ from, to }: TimeRange, column = 'measurement_start_time'): this {
    this.range = { from: Math.max(from, this.range.from), to: Math.min(to, this.range.to) };
    return this.add(`${column} >= ${this.bind(from, 'DateTime')} AND ${column} < ${this.bind(to, 'DateTime')}`, []);
  }

  /**
   * SQL that leaves out excluded and flagged measurements, as every count must. Call `during` first, since the range,
   * `during` and `among` bound the subquery. For a table that stores a hash of the id, give its `column` and the hash expression
   * as `id`.
   */
  isCounted({
    range = this.range,
    column = 'measurement_id',
    id = 'measurement_id',
    among = 'all' as Among,
    during = '1',
  } = {}): string {
    const ids = setAsideSql({ among, during })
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
    const owners = sql('queries/uid_owners', { uids: list });
    // The time is tested apart, so that the ids are read only where it matches.
    const keys = ['toDate(measurement_start_time), measurement_start_time', 'measurement_id'];
    return this.add(keys.map((key) => `(${key}) IN (SELECT ${key} FROM (\n${owners}\n))`).join(' AND '));
  }

  toString(): string {
    return this.clauses.join(' AND ');
  }
}
