import { partition, sumBy } from 'es-toolkit';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import type { Seconds } from '../../platform/time.js';
import { type Losses, type Loss, type Read, shortfalls, type Slice } from './check.js';

/** The error of a read that a repair marked failed. It is stored, and found again by its text. */
const LOST = 'Not all its rows were found in the database. The next run that lists it reads it again';

/** The rows that each read lacks. A complete read has no entry. */
type Shortages = (readonly [Read, Loss['missing']])[];

/** The tables whose rows a receipt names. */
const TABLES = ['measurements', 'obs_web', 'obs_web_ctrl', 'obs_http_middlebox', 'measurement_uids'] as const;

type Tally = Record<(typeof TABLES)[number] | 'read_version' | 'n_receipts', number> & { readonly read_id: string };

const hoursOf = (reads: readonly Read[]): Seconds[] => [...new Set(reads.flatMap((read) => read.start_hours))];

async function byReceipts(db: Database, { arrivals }: Slice, reads: readonly Read[]): Promise<Shortages> {
  if (reads.length === 0) return [];
  const tallies = groupBy(await db.query<Tally>(sql('verify/receipts'), { ...arrivals }), ({ read_id }) => read_id);
  const params = { hours: hoursOf(reads), reads: reads.map(({ read_id }) => read_id) };
  const marks = await db.query<{ read_id: string; n_hours: number; n_dropped: number }>(
    sql('verify/marked_hours'),
    params,
  );
  const marked = new Map(marks.map((mark) => [mark.read_id, mark]));

  return reads.flatMap((read) => {
    // Older receipts are of entries that this read no longer took. Newer ones are of a read that is under way.
    const own = (tallies.get(read.read_id) ?? []).filter(({ read_version }) => read_version >= read.row_version);
    const sum = (column: Exclude<keyof Tally, 'read_id'>): number => sumBy(own, (each) => each[column]);
    const { n_hours = 0, n_dropped = 0 } = marked.get(read.read_id) ?? {};
    const missing = shortfalls({
      ...Object.fromEntries(TABLES.map((table) => [table, sum(table)])),
      ledger_receipts: read.n_measurements - n_dropped - sum('n_receipts'),
      ledger_hours: read.start_hours.length - n_hours,
    });
    return Object.keys(missing).length > 0 ? [[read, missing] as const] : [];
  });
}

/** Tier 1: every row that a read wrote must be there. A read that lacks rows is marked failed, so that it is repeated. */
export async function checkObservations(db: Database, slice: Slice): Promise<Losses> {
  const [checkable, withoutReceipts] = partition(slice.reads, ({ read_id }) => read_id !== '');
  const short = [...(await byReceipts(db, slice, checkable)), ...withoutReceipts.map((read) => [read, {}] as const)];
  return {
    losses: short.map(([{ object_key }, missing]) => ({ tier: 1, unit: object_key, missing })),
    makeStale: () =>
      db.command(sql('verify/fail_reads'), {
        ...slice.arrivals,
        error: LOST,
        reads: short.map(
          ([{ object_key, etag, filter, row_version }]) => `${object_key} ${etag} ${filter} ${row_version}`,
        ),
      }),
  };
}

/**
 * How many objects still lack rows after a repair, and how many of those can never be read again because they were
 * overwritten.
 */
export function awaitedObjects(db: Database): Promise<Record<'objects' | 'overwritten', number>> {
  return queryOne(db, sql('verify/awaited'), { error: LOST });
}
