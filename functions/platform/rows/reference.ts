// Written by `npm run generate` from sql/migrations.

export interface ReferenceSnapshotsRow<Time = string> {
  reference_set: string;
  valid_from: Time;
  snapshot_id: string;
  source: string;
  revision: string;
  n_rows: number;
  row_version: number;
}

export interface FingerprintsDnsSnapshotsRow {
  snapshot_id: string;
  name: string;
  scope: string;
  other_names: string;
  location_found: string;
  pattern_type: string;
  pattern: string;
  confidence_no_fp: number;
  expected_countries: string;
  source: string;
  exp_url: string;
  notes: string;
}

export interface CitizenlabSnapshotsRow {
  snapshot_id: string;
  domain: string;
  url: string;
  cc: string;
  category_code: string;
}
