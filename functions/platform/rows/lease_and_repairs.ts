// Written by `npm run generate` from sql/migrations.

export interface LedgerLeaseRow {
  row_version: number;
}

export interface LedgerRepairsRow {
  row_version: number;
  detached: string;
  losses: string;
}
