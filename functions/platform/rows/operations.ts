// Written by `npm run generate` from sql/migrations.

export interface LedgerScheduleRow<Time = string> {
  arrival_hour: Time;
}

export interface LedgerBackupsRow<Time = string> {
  name: string;
  finished_at: Time;
  n_rows: number;
}
