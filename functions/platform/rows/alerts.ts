// Written by `npm run generate` from sql/migrations.

export interface AlertLogRow<Time = string> {
  logged_at: Time;
  entry: string;
  alert_id: string;
  event_id: string;
  probe_cc: string;
  event: string;
  destinations: string[];
  detail: string;
  retry_at: Time;
  loaded_hours: number;
  loaded_measurements: number;
  sequence: number;
  watch: string;
  subscription: string;
}
