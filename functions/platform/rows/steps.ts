// Written by `npm run generate` from sql/migrations.

export interface SchemaMigrationsRow<Time = string> {
  version: number;
  name: string;
  applied_at: Time;
}

export interface LedgerStepsRow<Time = string> {
  step: string;
  unit: Time;
  status: 'started' | 'failed' | 'done';
  digest: string;
  error: string;
  row_version: number;
  sequence: number;
}
