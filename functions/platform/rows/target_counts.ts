// Written by `npm run generate` from sql/migrations.

export interface TargetCountsRow<Time = string> {
  is_by_network: boolean;
  probe_cc: string;
  probe_asn: number;
  day: Time;
  counts_what: 'both' | 'judgments' | 'measurements';
  is_counted: boolean;
  test_name: string;
  verdict: string;
  mechanism: string;
  rule_set: string;
  fingerprints_snapshot: string;
  probe_as_org_name: string;
  targets: string[];
  counts: number[];
  row_version: number;
}
