// Written by `npm run generate` from sql/migrations.

export interface AnalysisReplacedRow<Time = string> {
  measurement_start_time: Time;
  measurement_id: string;
  measurement_uid: string;
  target: string;
  probe_cc: string;
  probe_asn: number;
  verdict: string;
  mechanism: string;
  top_dns_rule_id: string;
  dns_blocked: number;
  top_tcp_rule_id: string;
  tcp_blocked: number;
  top_tls_rule_id: string;
  tls_blocked: number;
  top_http_rule_id: string;
  http_blocked: number;
  rule_set: string;
  fingerprints_snapshot: string;
  row_version: number;
  copied_on: string;
}
