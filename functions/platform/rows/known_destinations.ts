// Written by `npm run generate` from sql/migrations.

export interface LedgerRestoresRow {
  name: string;
}
