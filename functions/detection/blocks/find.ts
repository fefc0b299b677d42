import { type Calendar, comparedOn } from '../../ledger/calendar.js';
import { Comparisons } from '../../ledger/comparisons.js';
import { groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, type Seconds } from '../../platform/time.js';
import { thresholdFor } from '../changepoints/rise.js';
import type { Outcome } from '../outcome.js';
import { countServices, readTracks } from '../votes/read.js';
import { screen } from '../votes/screen.js';
import { readBlocks } from './checkpoint.js';
import { CountryDay } from './country-day.js';
import { askerOf, outcomeOf, readJournals } from './journal.js';

export interface Work {
  readonly db: Database;
  readonly calendar: Calendar;
  readonly countries: readonly string[];
  readonly day: Seconds;
  /** As `findUnrecorded` gives them. */
  readonly unrecorded: ReadonlySet<string>;
  /** Whether another run has cast votes since the calendar was read. What was read meanwhile may lack some. */
  isOvertaken(): Promise<boolean>;
}

/** Judges the hours of some countries' day that their journals do not hold. They share the reads, and nothing else. */
export async function findBlocks(work: Work): Promise<Outcome[]> {
  const { db, calendar, day } = work;
  const comparisons = new Comparisons(db, comparedOn(day), day);
  const journals = await readJournals(work, comparisons);
  const behind = journals
    .filter(({ since }) => since < day + DAY)
    .map((journal) => ({ ...journal, threshold: thresholdFor(calendar.usualVotes(journal)) }));
  const screened = await screen(db, behind, day);
  const countries = behind.flatMap((journal) => {
    const own = screened.get(journal.probe_cc);
    return own ? new CountryDay(db, journal, own) : [];
  });
  const wanted = countries.flatMap((country) => country.wanted());
  const counted = new Map(journals.map(({ probe_cc, n_services }) => [probe_cc, n_services]));
  const uncounted = setOf(wanted.map(({ probe_cc }) => probe_cc)).filter((each) => counted.get(each) === undefined);
  const [tracks, blocks, sizes] = await Promise.all([
    readTracks(db, wanted, day),
    readBlocks(db, wanted, day),
    countServices(db, uncounted, day),
  ]);
  const sizeOf = (probe_cc: string): number | undefined => counted.get(probe_cc) ?? sizes.get(probe_cc);
  const [tracksOf, blocksOf] = [
    groupBy(tracks, ({ probe_cc }) => probe_cc),
    groupBy(blocks, ({ probe_cc }) => probe_cc),
  ];
  for (const country of countries) {
    const { probe_cc } = country;
    await country.replay(tracksOf.get(probe_cc) ?? [], blocksOf.get(probe_cc) ?? [], sizeOf(probe_cc) ?? 0);
  }
  await comparisons.load(journals.map(askerOf));
  return journals.map((journal) => outcomeOf({ ...journal, n_services: sizeOf(journal.probe_cc) }, comparisons));
}
