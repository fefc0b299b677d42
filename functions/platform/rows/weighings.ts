// Written by `npm run generate` from sql/migrations.

export interface EventDetectorWeighingsRow<Time = string> {
  probe_cc: string;
  target: string;
  hour: Time;
  kind: string;
  symptom: string;
  asns: number[];
  onset: Time;
  baseline: number;
  evidence: number;
  threshold: number;
  scopes: unknown[];
  day: Time;
  row_version: number;
  is_deleted: number;
}

export interface DetectorOverridesRow<Time = string> {
  since: Time;
  until: Time;
  thresholds: Record<string, number>;
  row_version: number;
}
