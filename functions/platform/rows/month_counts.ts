// Written by `npm run generate` from sql/migrations.

export interface MonthCountsRow<Time = string> {
  month: Time;
  countries: string[];
  asns: number[];
  counts: number[];
  first_days: number[];
  last_judged_days: number[];
  domains: number[];
  domain_counts: number[];
  set_aside: number;
  row_version: number;
}

export interface NetworkCountsRow<Time = string> {
  probe_asn: number;
  month: Time;
  days: number[];
  countries: string[];
  tests: string[];
  verdicts: string[];
  mechanisms: string[];
  counts: number[];
  row_version: number;
}
