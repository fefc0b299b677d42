import type { ClickHouseClient } from '@clickhouse/client';
import type { Params, StatementName, TextRows } from './database.js';

export type Settings = Readonly<Record<string, string | number>>;

/** What differs between the embedded engine and a server. */
export interface Engine {
  withClient<Result>(work: (client: ClickHouseClient) => Promise<Result>): Promise<Result>;
  runNamed(statement: string, params: Params | undefined, name: StatementName): Promise<void>;
  insertText(rows: TextRows): Promise<void>;
  close(): Promise<void>;
}

export interface EngineOptions {
  readonly database: string;
  /** In force for every statement. */
  readonly settings: Settings;
}
