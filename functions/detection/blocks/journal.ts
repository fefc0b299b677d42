import { type Calendar, comparedOn, type Unit } from '../../ledger/calendar.js';
import type { Comparisons } from '../../ledger/comparisons.js';
import { sql } from '../../platform/assets.js';
import { setOf, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, HOUR, type Seconds, stepsOf } from '../../platform/time.js';
import type { Changepoint } from '../changepoints/ooni-rows.js';
import type { Outcome } from '../outcome.js';
import type { Block } from './block.js';

/** What one hour of a country did. */
export interface Entry {
  readonly until: Seconds;
  /** The ids of the services that the screen called, and of those that are followed from here on. */
  readonly called: readonly string[];
  readonly followed: readonly string[];
  readonly changed: readonly Block[];
  readonly open_change: number;
  readonly changepoints: readonly Changepoint[];
  /** The targets that it looked up in other countries. */
  readonly compared: readonly string[];
}

interface Stored {
  /** Of all but the day's own votes. */
  readonly checkpoint: string;
  /** The digests of each hour's votes. */
  readonly hours: readonly number[];
  /** How many services the country measured on the day before. */
  readonly n_services?: number;
  readonly entries: readonly (Entry & { readonly compared_digest: number })[];
}

interface Row {
  readonly probe_cc: string;
  readonly hours: number[];
  readonly journal: string;
  readonly row_version: number;
}

/** The hours of a country's day that are judged. It is a cache: a day that starts from an empty one ends the same. */
export interface Journal extends Unit, Pick<Stored, 'checkpoint' | 'hours' | 'n_services'> {
  /** The first hour that is not. */
  readonly since: Seconds;
  readonly entries: Entry[];
}

/** The targets that a day has looked up in other countries. */
export function askerOf({ probe_cc, entries }: Journal): { probe_cc: string; compared: string[] } {
  return { probe_cc, compared: setOf(entries.flatMap(({ compared }) => compared)) };
}

function digestAbroad({ probe_cc, day }: Unit, { compared, until }: Entry, comparisons: Comparisons): number {
  return comparisons.digestOf({ probe_cc, compared }, { from: comparedOn(day).from, to: until });
}

/** The journals of some countries' day, each up to the first hour whose votes, at home or abroad, are no longer the same. */
export async function readJournals(
  { db, calendar, countries, day }: { db: Database; calendar: Calendar; countries: readonly string[]; day: Seconds },
  comparisons: Comparisons,
): Promise<Journal[]> {
  const rows = await db.query<Row>(sql('detection/journals'), { countries, day });
  const rowOf = new Map(rows.map((row) => [row.probe_cc, row]));
  const journals = countries.map((probe_cc) => {
    const { hours = [], journal = '', row_version } = rowOf.get(probe_cc) ?? {};
    const last = calendar.recordOf({ probe_cc, day });
    const checkpoint = calendar.checkpointDigestOf({ probe_cc, day });
    const holds = journal !== '' && last?.status === 'done' && last.row_version === row_version;
    const found = holds ? (JSON.parse(journal) as Stored) : undefined;
    const stored = found?.checkpoint === checkpoint ? found : undefined;
    const same = stored ? hours.findIndex((each, hour) => each !== stored.hours[hour]) : 0;
    const since = day + (same < 0 ? DAY : same * HOUR);
    return {
      probe_cc,
      day,
      checkpoint,
      hours,
      since,
      n_services: stored?.n_services,
      entries: stored?.entries.filter(({ until }) => until <= since) ?? [],
    };
  });
  await comparisons.load(journals.map(askerOf));
  return journals.map((journal) => {
    const outdated = journal.entries.find(
      (entry) => entry.compared_digest !== digestAbroad(journal, entry, comparisons),
    );
    const since = outdated ? outdated.until - HOUR : journal.since;
    return { ...journal, since, entries: journal.entries.filter(({ until }) => until <= since) };
  });
}

/** What a day comes to. `comparisons` holds all that its hours compared. */
export function outcomeOf(journal: Journal, comparisons: Comparisons): Outcome {
  const { probe_cc, day, checkpoint, hours, n_services, entries } = journal;
  const latest = new Map<string, Block>();
  let changepoints: Changepoint[] = [];
  for (const entry of entries) {
    for (const block of entry.changed) latest.set(block.block_id, block);
    changepoints = [...changepoints, ...entry.changepoints].filter(
      ({ block_id }) => !latest.get(block_id)?.is_withdrawn,
    );
  }
  const { compared } = askerOf(journal);
  const stored: Stored = {
    checkpoint,
    hours,
    n_services,
    entries: entries.map((entry) => ({ ...entry, compared_digest: digestAbroad(journal, entry, comparisons) })),
  };
  return {
    probe_cc,
    changed: [...latest.values()],
    open_change: sumOf(entries, ({ open_change }) => open_change),
    changepoints,
    compared,
    compared_digests:
      compared.length > 0
        ? stepsOf(comparedOn(day), DAY).map((each) => comparisons.digestOfDay({ probe_cc, compared }, each))
        : [],
    journal: JSON.stringify(stored),
  };
}
