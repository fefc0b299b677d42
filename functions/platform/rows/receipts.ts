// Written by `npm run generate` from sql/migrations.

export interface LedgerReceiptsRow<Time = string> {
  arrival_hour: Time;
  read_id: string;
  entry: number;
  measurement_start_time: Time;
  measurement_id: string;
  n_web: number;
  n_control: number;
  n_middlebox: number;
  read_version: number;
}
