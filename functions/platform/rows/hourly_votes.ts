// Written by `npm run generate` from sql/migrations.

export interface HourlyVotesRow<Time = string> {
  hour: Time;
  shard: number;
  digest: string;
  n_measurements: number;
  families: number[];
  series: number[];
  seconds: number[];
  outcomes: ('down' | 'ok' | 'refusal' | 'dns' | 'tcp' | 'tls' | 'http')[];
  observers: number[];
  targets: string[];
  target_hashes: number[];
  countries: string[];
  probe_asns: number[];
  resolver_asns: number[];
  software_versions: string[];
  mechanisms: string[];
  setups: string[];
  row_version: number;
}

export interface HourlySessionsRow<Time = string> {
  hour: Time;
  digest: string;
  countries: string[];
  probe_asns: number[];
  counts: number[];
  devices: number[][];
  named: number[];
  row_version: number;
}
