// Totals over all history. They come from precomputed counts, so their cost does not grow with the number of
// measurements.
import { readCounts } from '../ledger/counted.js';
import { sql } from '../platform/assets.js';
import { DAY, type Seconds, startOfDay } from '../platform/time.js';
import type { Call } from './route.js';

type Reader = Pick<Call, 'db' | 'now'>;

interface Totals {
  /** Default: the beginning. */
  readonly from?: Seconds;
  readonly fragments?: Readonly<Record<string, string>>;
}

/** Runs a statement of `sql/api/explorer`. Measurements dated after today are left out. */
export async function readTotals<Row>(
  { db, now }: Reader,
  name: string,
  { from = 0, fragments }: Totals = {},
): Promise<Row[]> {
  const range = { from, to: startOfDay(now()) + DAY };
  const { params, networks, domains } = await readCounts(db, range, { units: ['month', 'day'] });
  return db.query(sql(`api/explorer/${name}`, { ...fragments, networks, domains }), params);
}

export interface CountryTotals {
  readonly probe_cc: string;
  readonly measurement_count: number;
  readonly network_count: number;
  /** The start of the first day with a measurement. */
  readonly first_measured: Seconds;
  /** The start of the last day with a verdict, or zero if there is none. */
  readonly last_judged: Seconds;
}

export const readCountryTotals = (reader: Reader): Promise<CountryTotals[]> => readTotals(reader, 'countries');
