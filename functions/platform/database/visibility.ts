import { retry } from 'es-toolkit';
import { messageOf, RowsNotVisible } from '../errors.js';
import type { Database, Params } from './database.js';

const MARK = 'Rows not visible';
const NOT_VISIBLE =
  'ClickHouse does not show rows that were written to it, so nothing was concluded from them. A replica may be behind: run `oonipipe doctor`';

/** Each try may reach another replica, and one that lags has twelve seconds in all to catch up. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1500, 3000, 6000];

/**
 * A condition for a WHERE clause that either is true or aborts the statement before it reads or writes a row, as in
 * `sees('count() = {written:UInt64}', 'staged WHERE attempt = {attempt:String}')`. As part of the statement, it is
 * checked on the replica that runs it. The database retries for a while, and then throws `RowsNotVisible`.
 */
export function sees(aggregate: string, from: string): string {
  return `(SELECT throwIf(NOT (${aggregate}), '${MARK}') FROM ${from}) = 0`;
}

/** The database, with each query made to wait for a condition of `sees`. Commands and inserts are as they were. */
export function seeing(db: Database, condition: string, values: Params = {}): Database {
  return {
    ...db,
    query: (statement, params) =>
      db.query(`SELECT * FROM (\n${statement}\n) WHERE ${condition}`, { ...values, ...params }),
  };
}

function isHidden(error: unknown): boolean {
  return (error as { type?: string }).type === 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO' && messageOf(error).includes(MARK);
}

/** A replica refuses an ALTER until it has applied the one before, which a balancer may have given to another. */
function isAlterTooSoon(error: unknown): boolean {
  return (error as { type?: string }).type === 'CANNOT_ASSIGN_ALTER';
}

/** Runs a statement, and retries while its replica lags: in the rows that `sees` requires, or in ALTERs. */
export function untilVisible<Result>(run: () => Promise<Result>): Promise<Result> {
  return retry(run, {
    retries: PAUSES_MS.length,
    delay: (attempt) => PAUSES_MS[attempt] ?? 0,
    shouldRetry: (error) => isHidden(error) || isAlterTooSoon(error),
  }).catch((cause: unknown) => {
    throw isHidden(cause) ? new RowsNotVisible(NOT_VISIBLE, { cause }) : cause;
  });
}
