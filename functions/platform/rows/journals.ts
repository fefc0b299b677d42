// Written by `npm run generate` from sql/migrations.

export interface LedgerJournalsRow<Time = string> {
  day: Time;
  probe_cc: string;
  journal: string;
  row_version: number;
}
