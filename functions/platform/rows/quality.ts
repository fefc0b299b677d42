// Written by `npm run generate` from sql/migrations.

export interface FaultyMeasurementsRow<Time = string> {
  ts: Time;
  type: string;
  uid: string;
  probe_cc: string;
  probe_asn: number;
  details: string;
  start_hour: Time;
  measurement_ids: string[];
  is_excluded: number;
  row_version: number;
  is_deleted: number;
}
