// Written by `npm run generate` from sql/migrations.

export interface AnalysisWebMeasurementRow<Time = string> {
  domain: string;
  input: string;
  test_name: string;
  probe_asn: number;
  probe_as_org_name: string;
  probe_cc: string;
  resolver_asn: number;
  resolver_as_cc: string;
  network_type: string;
  measurement_start_time: Time;
  measurement_uid: string;
  ooni_run_link_id: string;
  top_probe_analysis: string | null;
  top_dns_failure: string | null;
  top_tcp_failure: string | null;
  top_tls_failure: string | null;
  dns_blocked: number;
  dns_down: number;
  dns_ok: number;
  tcp_blocked: number;
  tcp_down: number;
  tcp_ok: number;
  tls_blocked: number;
  tls_down: number;
  tls_ok: number;
  top_dns_rule_id: string;
  top_tcp_rule_id: string;
  top_tls_rule_id: string;
  probe_id: string;
  analysis_rules_version: number;
  measurement_id: string;
  target: string;
  report_id: string;
  session_id: string;
  arrival_time: Time;
  software_name: string;
  software_version: string;
  engine_version: string;
  test_version: string;
  http_blocked: number;
  http_down: number;
  http_ok: number;
  top_http_rule_id: string;
  top_http_failure: string | null;
  dns_class: 'unknown' | 'ok' | 'down' | 'blocked';
  tcp_class: 'unknown' | 'ok' | 'down' | 'blocked';
  tls_class: 'unknown' | 'ok' | 'down' | 'blocked';
  http_class: 'unknown' | 'ok' | 'down' | 'blocked';
  dns_mechanism: string;
  tcp_mechanism: string;
  tls_mechanism: string;
  http_mechanism: string;
  verdict: string;
  mechanism: string;
  ooni_outcome: string;
  failed_hostname: string;
  findings: unknown[];
  rule_set: string;
  fingerprints_snapshot: string;
  row_version: number;
  is_deleted: number;
  handshake_ms: number | null;
  fetch_ms: number | null;
  address: string;
  pool_tried: number;
  pool_lost: number;
  pool_down: number;
  row_digest: number;
}

export interface AnalysisHistoryRow<Time = string> {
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
}

export interface AnalysisStagingRow<Time = string> {
  attempt: string;
  created_at: Time;
  flags: number[];
  numbers: number[];
  texts: string[];
  lists: string[][];
}
