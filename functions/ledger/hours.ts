import { sql } from '../platform/assets.js';
import { type Database, queryColumn, takeVersion } from '../platform/database/database.js';
import { ALL_TIME, HOUR, type Seconds, startOfDay, startOfHour, type TimeRange } from '../platform/time.js';
import { countAhead } from './count-ahead.js';
import { readSteps, spanOf } from './steps.js';

export interface IngestedHour {
  readonly hour: Seconds;
  /** Copies included, so this is an upper bound. It serves to size batches. */
  readonly measurements: number;
  /** The receipts that its finished reads left. */
  readonly receipts: number;
  /** A digest of every read and exclusion that touched the hour. */
  readonly digest: string;
  readonly reads: number;
  /** The reads whose observations retention has dropped. Their verdicts can be neither recomputed nor withdrawn. */
  readonly dropped_reads: number;
}

export function isDropped({ reads, dropped_reads }: IngestedHour): boolean {
  return dropped_reads === reads;
}

export interface HourSelection {
  /** Only hours touched by what arrived in this range. Default: all. */
  readonly arrivals?: TimeRange;
  /** Only start hours in this range. Default: all. */
  readonly starts?: TimeRange;
}

/** The start hours that tier 1 has written to, newest first. */
export function ingestedHours(
  db: Database,
  { arrivals = ALL_TIME, starts = ALL_TIME }: HourSelection = {},
): Promise<IngestedHour[]> {
  return db.query(sql('ledger/ingested_hours'), {
    from: startOfHour(arrivals.from),
    to: arrivals.to,
    start_from: starts.from,
    start_to: starts.to,
  });
}

/** The start hours of a range that lack some of their observations, since retention dropped them. */
export async function thinnedHours(db: Database, starts: TimeRange): Promise<Set<Seconds>> {
  return new Set(await queryColumn<Seconds>(db, sql('ledger/thinned_hours'), { ...starts }));
}

/** The digest of an hour that once had tier-2 rows and has none now. */
export const EMPTY_HOUR = '';

/**
 * Records a checksum of what tier 2 holds in each of these hours, as the ledger step `survey`. Call it after any write
 * to tier 2: the checksum, not the scoring, makes later tiers stale, so imported rows count like our own. A caller that
 * has replaced all our rows of the hours passes its version, so that the rest of their days is not read.
 */
export async function checksumHours(
  db: Database,
  which: TimeRange | readonly Seconds[],
  rewritten_under = 0,
): Promise<void> {
  const hours = 'from' in which ? [] : which;
  const span = 'from' in which ? which : spanOf(which);
  const range = { from: startOfHour(span.from), to: Math.ceil(span.to / HOUR) * HOUR };
  const row_version = await takeVersion(db);
  const rows = await db.query<{ hour: Seconds; digest: string }>(sql('ledger/checksums'), {
    ...range,
    hours,
    rewritten_under,
  });
  const found = new Map(rows.map(({ hour, ...digests }) => [hour, digests]));
  const recorded = await readSteps(db, 'survey', range);
  // Write the named hours even if unchanged, to supersede a concurrent checksum that read them half-written.
  const changed =
    hours.length > 0
      ? hours
      : [...new Set([...found.keys(), ...recorded.keys()])].filter(
          (hour) => (found.get(hour)?.digest ?? EMPTY_HOUR) !== recorded.get(hour)?.digest,
        );
  await db.insert(
    'ledger_steps',
    changed.map((unit) => ({
      step: 'survey',
      unit,
      status: 'done',
      digest: EMPTY_HOUR,
      ...found.get(unit),
      row_version,
    })),
  );
  await countAhead(db, new Set([...found.keys(), ...changed].map(startOfDay)), row_version);
}
