// Written by `npm run generate` from sql/migrations.

export interface DayCountsRow<Time = string> {
  day: Time;
  countries: string[];
  asns: number[];
  tests: string[];
  verdicts: string[];
  mechanisms: string[];
  counts: number[];
  row_version: number;
  set_aside: number;
  domains: number[];
  domain_counts: number[];
}
