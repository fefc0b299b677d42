// Written by `npm run generate` from sql/migrations.

export interface DetectorCheckpointsRow<Time = string> {
  probe_cc: string;
  day: Time;
  basis: string;
  state: string;
  expires: Time;
  row_version: number;
}

export interface FormerEventsRow {
  event_id: string;
  event: string;
  row_version: number;
}
