// Totals of all history. They come from what was counted ahead, so their cost does not grow with the measurements.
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

/** The rows of a statement in `sql/api/explorer`. A measurement that claims a day still to come is left out. */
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
  /** The start of a day, as is the next. */
  readonly first_measured: Seconds;
  /** Zero if none of its measurements has a verdict. */
  readonly last_judged: Seconds;
}

export const readCountryTotals = (reader: Reader): Promise<CountryTotals[]> => readTotals(reader, 'countries');
