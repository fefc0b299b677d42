// Written by `npm run generate` from sql/migrations.

export interface AnalysisStagingRow<Time = string> {
  attempt: string;
  created_at: Time;
  flags: number[];
  numbers: number[];
  texts: string[];
  lists: string[][];
}
