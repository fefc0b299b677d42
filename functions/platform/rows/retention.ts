// Written by `npm run generate` from sql/migrations.

export interface LedgerDiskRow<Time = string> {
  host: string;
  checked_at: Time;
  free_bytes: number;
}
