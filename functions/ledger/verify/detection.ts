import { DETECTION } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import { type Database, type Params, takeVersion } from '../../platform/database/database.js';
import { ALL_TIME, DAY, type Seconds, startOfDay, type TimeRange, toIso } from '../../platform/time.js';
import { hourParams } from '../steps.js';
import { IN_VOTED_HOURS } from '../voted-hours.js';
import { type Findings, type Loss, shortfalls, type Slice } from './check.js';

/** A unit that is short, with the version under which the ledger calls it done, and a count for each table. */
type Short = { readonly probe_cc?: string; readonly start: Seconds; readonly version: number };

/** A unit that another run is writing looks short too, but not twice under one version. */
async function shortUnits(db: Database, statement: string, params: Params): Promise<Short[]> {
  const first = new Set((await db.query<Short>(statement, params)).map((row) => JSON.stringify(row)));
  if (first.size === 0) return [];
  return (await db.query<Short>(statement, params)).filter((row) => first.has(JSON.stringify(row)));
}

function lossOf(tier: number, { probe_cc, start, version: _, ...counts }: Short): Loss {
  const unit = probe_cc === undefined ? toIso(start) : `${probe_cc || 'shutdowns'} ${toIso(start).slice(0, 10)}`;
  return { tier, unit, missing: shortfalls(counts) };
}

async function redetect(db: Database, range: TimeRange, probe_cc?: string): Promise<void> {
  const where = { ...range, all: probe_cc === undefined, probe_cc: probe_cc ?? '' };
  await db.command(sql('verify/redetect'), { ...where, version: await takeVersion(db) });
}

/** Tier 3: an hour must hold the votes and sources that were cast. */
export async function checkVotes(db: Database, { hours }: Slice): Promise<Findings> {
  const statement = sql('verify/unvoted', { in_hours: IN_VOTED_HOURS });
  const short = hours.length > 0 ? await shortUnits(db, statement, hourParams(hours)) : [];
  return {
    losses: short.map((unit) => lossOf(3, unit)),
    async makeStale() {
      const row_version = await takeVersion(db);
      // They will be cast as they were, which would not tell the days that were detected without them.
      for (const day of new Set(short.map(({ start }) => startOfDay(start))))
        await redetect(db, { from: day, to: day + DETECTION.windowDays * DAY });
      await db.insert(
        'ledger_votes',
        short.map(({ start }) => ({ hour: start, row_version })),
      );
    },
  };
}

/** Tier 4: each country's day must hold the rows that were written. */
export async function checkBlocks(db: Database): Promise<Findings> {
  const short = await shortUnits(db, sql('verify/undetected'), {});
  return {
    losses: short.map((unit) => lossOf(4, unit)),
    async makeStale() {
      // A block may stay open for years, and any day since may have been detected without it.
      for (const [probe_cc, [first]] of groupBy(short, ({ probe_cc }) => probe_cc))
        await redetect(db, { from: first?.start ?? 0, to: ALL_TIME.to }, probe_cc);
    },
  };
}

/** Tier 5: each block of tier 4 must be folded as it last stood, with its event and its series. */
export async function checkFold(db: Database): Promise<Findings> {
  const short = await shortUnits(db, sql('verify/unfolded'), { kinds: CENSORSHIP_KINDS });
  return {
    losses: short.map((unit) => lossOf(5, unit)),
    async makeStale() {
      const countries = [...new Set(short.map(({ probe_cc }) => probe_cc))];
      await db.command(sql('verify/refold'), { countries, version: await takeVersion(db) });
    },
  };
}
