// Written by `npm run generate` from sql/migrations.

export interface LedgerListingsRow<Time = string> {
  arrival_hour: Time;
  probe_cc: string;
  test_name: string;
}

export interface LedgerObjectsRow<Time = string> {
  arrival_hour: Time;
  object_key: string;
  etag: string;
  size: number;
  probe_cc: string;
  test_name: string;
  row_version: number;
  location: string;
}

export interface LedgerBatchesRow<Time = string> {
  plan_id: string;
  batch: number;
  run_id: string;
  round: number;
  arrival_hour: Time;
  object_key: string;
  etag: string;
  size: number;
  location: string;
  planned_at: Time;
}

export interface LedgerIngestsRow<Time = string> {
  arrival_hour: Time;
  object_key: string;
  etag: string;
  filter: string;
  status: 'done' | 'damaged' | 'filtered' | 'failed';
  error: string;
  size: number;
  n_read: number;
  n_ingested: number;
  n_unsupported: number;
  n_filtered: number;
  n_rejected: number;
  n_observations: number;
  unsupported_tests: Record<string, number>;
  start_hours: Time[];
  parser_version: number;
  snapshots: string[];
  fingerprint_snapshots: string[];
  row_version: number;
  read_id: string;
  empty_tests: Record<string, number>;
  sha256: string;
}

export interface LedgerHoursRow<Time = string> {
  start_hour: Time;
  source_id: string;
  arrival_hour: Time;
  n_measurements: number;
  digest: number;
  row_version: number;
  n_receipts: number;
  is_dropped: boolean;
}

export interface RejectedInputRow<Time = string> {
  object_key: string;
  etag: string;
  member: string;
  line: number;
  cause: string;
  detail: string;
  arrival_hour: Time;
  row_version: number;
  is_deleted: number;
  measurement_uid: string;
}
