// Written by `npm run generate` from sql/migrations.

export interface OtherMeasurementsRow<Time = string> {
  measurement_start_time: Time;
  measurement_id: string;
  part: string;
  measurement_uid: string;
  report_id: string;
  input: string;
  target: string;
  test_name: string;
  probe_cc: string;
  probe_asn: number;
  ooni_run_link_id: string;
  software_version: string;
  test_version: string;
  engine_version: string;
  verdict: string;
  mechanism: string;
  row_version: string;
  is_deleted: number;
}
