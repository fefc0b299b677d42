// Written by `npm run generate` from sql/migrations.

export interface LedgerImportsRow<Time = string> {
  source_table: string;
  day: Time;
  source_database: string;
  n_rows: number;
  row_version: number;
}

export interface ImportedChangepointsRow<Time = string> {
  probe_asn: number;
  probe_cc: string;
  domain: string;
  ts: Time;
  count_isp_resolver: number | null;
  count_other_resolver: number | null;
  count: number | null;
  dns_isp_blocked: number | null;
  dns_other_blocked: number | null;
  tcp_blocked: number | null;
  tls_blocked: number | null;
  change_dir: number | null;
  s_pos: number | null;
  s_neg: number | null;
  current_state: string;
  h: number | null;
  block_type: string;
}
