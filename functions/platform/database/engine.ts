import type { ClickHouseClient } from '@clickhouse/client';
import type { Execution, StatementName, TextRows } from './database.js';
import type { Bound } from './parameters.js';

export type Settings = Readonly<Record<string, string | number>>;

/** What differs between the embedded engine and a server. */
export interface Engine {
  /** How much of a statement's values may be sent as parameters. The others become literals. */
  readonly parameterBytes: number;
  withClient<Result>(work: (client: ClickHouseClient) => Promise<Result>): Promise<Result>;
  execute(statement: Bound, name?: StatementName): Promise<Execution>;
  insertText(rows: TextRows): Promise<void>;
  close(): Promise<void>;
}

export interface EngineOptions {
  readonly database: string;
  /** In force for every statement. */
  readonly settings: Settings;
}
