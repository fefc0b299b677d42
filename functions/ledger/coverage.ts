import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { Seconds, TimeRange } from '../platform/time.js';

/** An hour of arrival that was listed in full. An empty code stands for every country. */
export interface CoveredHour {
  readonly hour: Seconds;
  readonly listed: readonly string[];
  /** The countries with an object that was listed and has not been read to its end. */
  readonly pending: readonly string[];
}

export function readCoverage(db: Database, range: TimeRange): Promise<CoveredHour[]> {
  return db.query(sql('ledger/coverage'), { ...range });
}

const names = (codes: readonly string[], probe_cc: string): boolean => codes.includes('') || codes.includes(probe_cc);

/** Whether everything that the country sent in this hour is loaded. Only then is a lack of measurements evidence. */
export function isLoaded({ listed, pending }: CoveredHour, probe_cc: string): boolean {
  return names(listed, probe_cc) && !names(pending, probe_cc);
}
