// Written by `npm run generate` from sql/migrations.

export interface OdditiesRow<Time = string> {
  hour: Time;
  probe_cc: string;
  kind: 'page' | 'redirect' | 'address' | 'certificate';
  value: string;
  measurement_id: string;
  measurement_uid: string;
  probe_asn: number;
  hostname: string;
  detail: string;
  address: string;
  is_challenge: boolean;
  title: string;
  fingerprints: string[];
  row_version: number;
  is_deleted: number;
}
