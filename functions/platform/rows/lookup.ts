// Written by `npm run generate` from sql/migrations.

export interface AnalysisByTargetRow<Time = string> {
  target: string;
  probe_cc: string;
  probe_asn: number;
  measurement_start_time: Time;
  measurement_hash: number;
  verdict: string;
  mechanism: string;
  rule_set: string;
  fingerprints_snapshot: string;
  row_version: number;
  is_deleted: number;
}

export interface AnalysisTargetsRow {
  target: string;
  n_writes: number;
}
