/** Values for `{name:Type}` placeholders. Text, numbers and lists of them, up to 64 MB in all. */
export type Params = Readonly<Record<string, unknown>>;

/** Rows that are already text, for bulk inserts. Binary formats do not survive the embedded engine. */
export interface TextRows {
  readonly table: string;
  readonly format: 'JSONEachRow' | 'JSONCompactEachRow' | 'TabSeparated';
  readonly columns?: readonly string[];
  /** Bytes are UTF-8. The insert takes ownership of them, and may transfer their memory to another thread. */
  readonly body: string | Uint8Array;
  /** For this insert alone. Default: none. */
  readonly settings?: Readonly<Record<string, number>>;
}

/** Names a long statement, so that a retry finds it. `runStep` in the ledger makes these. */
export interface StatementName {
  readonly id: string;
  /** An earlier attempt may have started it. */
  readonly resumed: boolean;
  /** Kept with the statement, for whoever finds it finished. Default: empty. */
  readonly note?: string;
}

/** The result of a statement, from this attempt or from the earlier one that finished it. */
export interface Execution {
  readonly note: string;
  /** Rows, with those that materialized views added. The embedded engine does not tell. */
  readonly written?: number;
}

/**
 * ClickHouse, embedded or on a server. Results hold times as ISO 8601 and 64-bit integers as numbers: use `toString`
 * for those past 2^53. A statement's settings go in its own SETTINGS clause. A read sees every write that was
 * acknowledged before it, on any replica; `sees` checks that, where a mistake would lose rows.
 */
export interface Database {
  query<Row>(statement: string, params?: Params): Promise<Row[]>;
  /** With a `name`, a statement that an earlier attempt started is waited for, and one that it finished is skipped. */
  command(statement: string, params?: Params, name?: StatementName): Promise<void>;
  /** Like `command`, but returns the result. */
  execute(statement: string, params?: Params, name?: StatementName): Promise<Execution>;
  /** Columns that a row leaves out get their defaults. With no rows, no statement is sent. */
  insert<Row extends object>(table: string, rows: readonly Row[]): Promise<void>;
  insertText(rows: TextRows): Promise<void>;
  /** Any statement, with its output as bytes in the named ClickHouse format. */
  raw(statement: string, format: string, params?: Params): Promise<AsyncIterable<Uint8Array>>;
  close(): Promise<void>;
}

/** The single row of an aggregate. */
export async function queryOne<Row>(db: Database, statement: string, params?: Params): Promise<Row> {
  const [row] = await db.query<Row>(statement, params);
  if (row === undefined) throw new Error(`This statement gave no row: ${statement.slice(0, 200)}`);
  return row;
}

/** The values of a statement that selects one column. */
export async function queryColumn<Value>(db: Database, statement: string, params?: Params): Promise<Value[]> {
  const rows = await db.query<Record<string, Value>>(statement, params);
  return rows.flatMap((row) => Object.values(row));
}

/** A row version: microseconds on the database's clock, which all writers share. */
export async function takeVersion(db: Database): Promise<number> {
  const { version } = await queryOne<{ version: number }>(db, 'SELECT toUnixTimestamp64Micro(now64(6)) AS version');
  return version;
}
