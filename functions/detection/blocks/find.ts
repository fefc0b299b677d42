import { DETECTION } from '../../../rules/detection.js';
import type { Calendar } from '../../ledger/calendar.js';
import { groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { Seconds } from '../../platform/time.js';
import { thresholdFor } from '../changepoints/rise.js';
import { Surroundings } from '../explanations/surroundings.js';
import type { Outcome } from '../outcome.js';
import { readSeries } from '../votes/read.js';
import { screen } from '../votes/screen.js';
import type { Series, Vote } from '../votes/vote.js';
import type { Block } from './block.js';
import { readBlocks } from './checkpoint.js';
import { CountryDay } from './country-day.js';
import { replayDay } from './replay.js';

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

/** The targets with no block that mostly fail on this day, and often enough to be declared. */
function failingAnew(series: readonly Series[], blocks: readonly Block[], day: Seconds): string[] {
  const known = new Set(blocks.map(({ target }) => target));
  return [...groupBy(series, ({ target }) => target)].flatMap(([target, own]) => {
    const votes = known.has(target) ? [] : own.flatMap((each) => each.votes);
    const today = votes.filter(({ time }) => time >= day);
    const failed = (all: readonly Vote[]): number => all.filter(({ vote }) => vote === 'blocked').length;
    return failed(votes) >= DETECTION.standing.votes && failed(today) * 2 > today.length ? target : [];
  });
}

/** Replays one day of some countries on top of their checkpoints. They share the reads, and nothing else. */
export async function findBlocks({ db, calendar, countries, day }: Work): Promise<Outcome[]> {
  const found = await screen(db, countries, day);
  if (found.size === 0) return [];
  const wanted = new Map([...found].map(([probe_cc, { service_ids }]) => [probe_cc, service_ids]));
  const [series, stored] = await Promise.all([readSeries(db, wanted, day), readBlocks(db, wanted, day)]);
  const checkpoints = groupBy(stored, ({ probe_cc }) => probe_cc);
  const outcomes: Outcome[] = [];
  for (const [probe_cc, screened] of found) {
    const before = checkpoints.get(probe_cc) ?? [];
    const own = series.get(probe_cc) ?? [];
    const surroundings = new Surroundings(db, { probe_cc, day }, () => failingAnew(own, before, day));
    const country = new CountryDay({
      probe_cc,
      screened,
      surroundings,
      series: own,
      blocks: before.map((block) => ({ ...block })),
      threshold: thresholdFor(calendar.usualVotes({ probe_cc, day })),
    });
    await replayDay(country, day);
    const known = new Set(before.map(({ block_id }) => block_id));
    const changed = [...country.changed].filter(({ block_id, is_withdrawn }) => !is_withdrawn || known.has(block_id));
    outcomes.push({ probe_cc, before, changed, changepoints: country.changepoints, ...surroundings.compared });
  }
  return outcomes;
}
