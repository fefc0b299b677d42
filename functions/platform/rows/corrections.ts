// Written by `npm run generate` from sql/migrations.

export interface BlockMarksRow<Time = string> {
  block_id: string;
  mark: string;
  note: string;
  marked_at: Time;
  probe_cc: string;
  probe_asn: number;
  target: string;
  input: string;
  layers: string[];
  started_at: Time;
  last_blocked_at: Time;
  author: string;
  private_note: string;
}

export interface ExclusionsRow<Time = string> {
  exclusion_id: string;
  subject: 'object' | 'probe' | 'release' | 'network';
  value: string;
  probe_cc: string;
  since: Time;
  until: Time;
  measurement_ids: string[];
  reason: string;
  excluded_at: Time;
  withdrawn_at: Time | null;
  row_version: number;
  start_hours: number[];
}
