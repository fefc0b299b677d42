// Written by `npm run generate` from sql/migrations.

export interface EventDetectorEpisodesRow<Time = string> {
  day: Time;
  probe_cc: string;
  scope: string;
  subject: string;
  site: string;
  probe_asn: number;
  started_at: Time;
  has_onset: boolean;
  kind: string;
  last_clear_at: Time | null;
  detected_at: Time;
  last_seen_at: Time;
  ended_at: Time | null;
  end_detected_at: Time | null;
  targets: string[];
  asns: number[];
  layers: string[];
  mechanisms: string[];
  n_observers: number;
  share_before: number;
  share_during: number;
  evidence: number;
  witness_before: string;
  witness_during: string;
  witness_after: string;
  row_version: number;
  is_deleted: number;
}

export interface EventDetectorChangepointsRow<Time = string> {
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
  http_blocked: number | null;
  change_dir: number | null;
  s_pos: number | null;
  s_neg: number | null;
  current_state: string;
  h: number | null;
  block_type: string;
  scope: string;
  changed_at: Time;
  witness: string;
  day: Time;
  row_version: number;
  is_deleted: number;
}

export interface EventDetectorCusumsRow<Time = string> {
  probe_asn: number;
  probe_cc: string;
  domain: string;
  ts: Time;
  dns_isp_blocked_current_state: string;
  dns_isp_blocked_s_pos: number | null;
  dns_isp_blocked_s_neg: number | null;
  dns_isp_blocked_last_change: number;
  dns_isp_blocked_last_ts: Time | null;
  dns_other_blocked_current_state: string;
  dns_other_blocked_s_pos: number | null;
  dns_other_blocked_s_neg: number | null;
  dns_other_blocked_last_change: number;
  dns_other_blocked_last_ts: Time | null;
  tcp_blocked_current_state: string;
  tcp_blocked_s_pos: number | null;
  tcp_blocked_s_neg: number | null;
  tcp_blocked_last_change: number;
  tcp_blocked_last_ts: Time | null;
  tls_blocked_current_state: string;
  tls_blocked_s_pos: number | null;
  tls_blocked_s_neg: number | null;
  tls_blocked_last_change: number;
  tls_blocked_last_ts: Time | null;
  http_blocked_current_state: string;
  http_blocked_s_pos: number | null;
  http_blocked_s_neg: number | null;
  http_blocked_last_change: number;
  http_blocked_last_ts: Time | null;
  is_blocked: boolean;
  day: Time;
  row_version: number;
  is_deleted: number;
}

export interface FoldedEventsRow<Time = string> {
  event_id: string;
  kind: string;
  probe_cc: string;
  targets: string[];
  asns: number[];
  layers: string[];
  started_at: Time;
  detected_at: Time;
  ended_at: Time | null;
  status: string;
  end_detected_at: Time | null;
  last_detected_at: Time;
  is_national: boolean;
  sites: string[];
  mechanisms: string[];
  categories: string[];
  confidence: string;
  n_observers: number;
  share_before: number;
  share_during: number;
  witnesses_before: string[];
  witnesses_during: string[];
  witnesses_after: string[];
  digest: string;
  row_version: number;
  is_deleted: number;
  n_blocks: number;
  n_intervals: number;
  n_measurements: number;
  n_failed: number;
  n_before: number;
  n_failed_before: number;
  last_blocked_at: Time;
  last_measured_at: Time;
  freed_sites: string[];
  inputs: string[];
  causes: string[];
  is_new: boolean;
}

export interface EventMarksRow<Time = string> {
  event_id: string;
  mark: string;
  note: string;
  marked_at: Time;
  kind: string;
  probe_cc: string;
  sites: string[];
  asns: number[];
  started_at: Time;
  last_detected_at: Time;
  ended_at: Time | null;
  author: string;
  private_note: string;
}
