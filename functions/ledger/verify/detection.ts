import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import { type Database, type Params, takeVersion } from '../../platform/database/database.js';
import { type Seconds, startOfDay, toIso } from '../../platform/time.js';
import { hourParams } from '../steps.js';
import { IN_VOTED_HOURS } from '../voted-hours.js';
import { type Losses, type Loss, shortfalls, type Slice } from './check.js';

/** A unit that lacks rows, with its version in the ledger and the missing count for each table. */
type Short = { probe_cc?: string; start: Seconds; version: number; event_detector_cusums?: number };

/** A unit that another run is writing also seems to lack rows. So check twice, and keep those whose version is unchanged. */
async function shortUnits(db: Database, statement: string, params: Params): Promise<Short[]> {
  const first = new Set((await db.query<Short>(statement, params)).map((row) => JSON.stringify(row)));
  if (first.size === 0) return [];
  return (await db.query<Short>(statement, params)).filter((row) => first.has(JSON.stringify(row)));
}

function lossOf(tier: number, { probe_cc, start, version: _, ...counts }: Short): Loss {
  const unit = probe_cc === undefined ? toIso(start) : `${probe_cc || 'shutdowns'} ${toIso(start).slice(0, 10)}`;
  return { tier, unit, missing: shortfalls(counts) };
}

/** Each day builds on the one before, so detect this day and all later ones again, in one country or in all. */
async function redetect(db: Database, start: Seconds, probe_cc?: string): Promise<void> {
  const where = { from: startOfDay(start), all: probe_cc === undefined, probe_cc: probe_cc ?? '' };
  const params = { ...where, version: await takeVersion(db) };
  await db.command(sql('verify/forget_checkpoints'), params);
  await db.command(sql('verify/redetect'), params);
}

async function redetectEach(db: Database, short: readonly Short[]): Promise<void> {
  for (const [probe_cc, [first]] of groupBy(short, ({ probe_cc }) => probe_cc))
    await redetect(db, first.start, probe_cc);
}

/** Tier 3: an hour must hold the votes and sources that were written. */
export async function checkVotes(db: Database, { hours }: Slice): Promise<Losses> {
  const statement = sql('verify/unvoted', { in_hours: IN_VOTED_HOURS });
  const short = hours.length > 0 ? await shortUnits(db, statement, hourParams(hours)) : [];
  return {
    losses: short.map((unit) => lossOf(3, unit)),
    async makeStale() {
      const row_version = await takeVersion(db);
      // The rebuilt votes will have the same digest, so the days that were detected without them would not become stale.
      if (short.length > 0) await redetect(db, Math.min(...short.map(({ start }) => start)));
      await db.insert(
        'ledger_votes',
        short.map(({ start }) => ({ hour: start, row_version })),
      );
    },
  };
}

/** Tier 4: each country's day must hold the rows that were written. */
export async function checkBlocks(db: Database): Promise<Losses> {
  const short = await shortUnits(db, sql('verify/undetected'), {});
  return {
    losses: short.map((unit) => lossOf(4, unit)),
    makeStale: () => redetectEach(db, short),
  };
}

/** Tier 5: each block of tier 4 must be rolled up as it last stood, with its event and its series. */
export async function checkRollUp(db: Database): Promise<Losses> {
  const short = await shortUnits(db, sql('verify/missing_rollups'), { kinds: CENSORSHIP_KINDS });
  return {
    losses: short.map((unit) => lossOf(5, unit)),
    async makeStale() {
      const countries = [...new Set(short.map(({ probe_cc }) => probe_cc))];
      await redetectEach(
        db,
        short.filter((unit) => unit.event_detector_cusums),
      );
      await db.command(sql('verify/roll_up_again'), { countries, version: await takeVersion(db) });
    },
  };
}
