// Written by `npm run generate` from sql/migrations.

export interface BlockWeeksRow<Time = string> {
  block_id: string;
  week: Time;
  shape: string;
  stamp: string;
  n_measurements: number;
  n_blocked: number;
  n_failed: number;
  n_before: number;
  n_failed_before: number;
  last_blocked_at: number;
  last_measured_at: number;
  witness_before: string;
  witness_after: string;
  rank_after: number;
  observers: number[];
  mechanisms: unknown[];
}
