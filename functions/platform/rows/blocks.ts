// Written by `npm run generate` from sql/migrations.

export interface VotesRow<Time = string> {
  probe_cc: string;
  service_id: number;
  probe_asn: number;
  hour: Time;
  subject_id: number;
  observer: number;
  target: string;
  input: string;
  is_page: boolean;
  vote: 'excluded' | 'unknown' | 'down' | 'ok' | 'slow' | 'refused' | 'blocked';
  target_id: number;
  page_id: number;
  second: number;
  layer: string;
  mechanism: string;
  resolver_asn: number;
  address: string;
  observer_kind: 'probe' | 'session' | 'measurement';
  software_version: string;
  device: number;
  rules_id: number;
  fingerprints_id: number;
  witness: string;
  n_measurements: number;
  n_blocked: number;
  n_slow: number;
  n_refused: number;
  content: number;
  row_version: number;
  is_deleted: number;
  has_pages: boolean;
  address_asn: number;
  fingerprinted_at: Time;
}

export interface SourceHoursRow<Time = string> {
  hour: Time;
  probe_cc: string;
  probe_asn: number;
  source: number;
  n_observers: number;
  row_version: number;
  is_deleted: number;
}

export interface LedgerVotesRow<Time = string> {
  hour: Time;
  digest: string;
  n_votes: number;
  n_sources: number;
  sources_digest: number;
  countries: string[];
  counts: number[];
  digests: number[];
  row_version: number;
  error: string;
}

export interface LedgerDaysRow<Time = string> {
  step: string;
  probe_cc: string;
  day: Time;
  status: 'started' | 'failed' | 'done';
  digest: string;
  error: string;
  n_blocks: number;
  output: number;
  n_changepoints: number;
  row_version: number;
  sequence: number;
}

export interface EventDetectorBlocksRow<Time = string> {
  probe_cc: string;
  day: Time;
  block_id: string;
  event_id: string;
  kind: string;
  target: string;
  input: string;
  probe_asn: number;
  service: string;
  failure: string;
  symptom: string;
  layers: string[];
  resolvers: number[];
  software_version: string;
  address: string;
  has_onset: boolean;
  is_national: boolean;
  starts: number[];
  ends: number[];
  event_started_at: Time;
  detected_at: Time;
  last_detected_at: Time;
  end_detected_at: Time | null;
  evidence: number;
  n_expected: number;
  n_seen: number;
  is_withdrawn: boolean;
  is_shutdown: boolean;
  row_version: number;
  is_deleted: number;
  is_new: boolean;
  scopes: unknown[];
}

export interface FoldedBlocksRow<Time = string> {
  block_id: string;
  event_id: string;
  kind: string;
  probe_cc: string;
  probe_asn: number;
  target: string;
  site: string;
  service: string;
  input: string;
  categories: string[];
  started_at: Time;
  has_onset: boolean;
  ended_at: Time | null;
  interval_starts: Time[];
  interval_ends: Time[];
  detected_at: Time;
  last_detected_at: Time;
  end_detected_at: Time | null;
  last_blocked_at: Time;
  last_measured_at: Time;
  mechanism: string;
  layers: string[];
  n_measurements: number;
  n_blocked: number;
  n_failed: number;
  n_observers: number;
  n_before: number;
  n_failed_before: number;
  witness_before: string;
  witness_during: string;
  witness_after: string;
  is_national: boolean;
  day: Time;
  row_version: number;
  is_deleted: number;
  cause: string;
  software_version: string;
  is_new: boolean;
  scopes: unknown[];
  failure: string;
  is_in_dns: boolean;
  resolvers: number[];
  n_own_observers: number;
  address: string;
  provider: string;
  sample_digest: string;
  n_own: number;
  n_own_before: number;
  n_sessions: number;
  n_isp_resolver: number;
  n_isp_resolver_failed: number;
  n_other_resolver: number;
  n_other_resolver_failed: number;
  dns_scope: string;
  forged_addresses: string[];
  blockpage_titles: string[];
  certificate_issuers: string[];
  fingerprints: string[];
  products: string[];
  rhythm_hours: number[];
  rhythm_days: number[];
  rhythm_counts: number[];
}
