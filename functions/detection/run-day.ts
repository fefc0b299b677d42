import { type DayRecord, SHUTDOWNS, type Unit } from '../ledger/calendar.js';
import { sql } from '../platform/assets.js';
import { chunksOf, groupBy, joined, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { messageOf } from '../platform/errors.js';
import type { Seconds } from '../platform/time.js';
import { together } from '../platform/together.js';
import { findBlocks, type Work } from './blocks/find.js';
import { changepointRows } from './changepoints/ooni-rows.js';
import { type Outcome, recordOf } from './outcome.js';
import { findShutdowns } from './shutdowns/find.js';

/** Each table of tier 4, with the SQL that says which unit a row belongs to. */
const TABLES = {
  event_detector_blocks: `if(failure = 'silent', '', toString(probe_cc))`,
  event_detector_changepoints: `if(block_type = 'shutdown', '', toString(probe_cc))`,
};

/** Bounds the text of one insert. */
const ROWS_AT_ONCE = { count: 50_000 };

const NOTHING = {
  error: '',
  n_blocks: 0,
  output: 0,
  n_changepoints: 0,
  open_change: 0,
  compared: [],
  compared_digests: [],
  world_digests: [],
};

/** Those of these units that hold rows, though the ledger knows of no attempt: the first release's, or after a loss. */
export async function findUnrecorded(db: Database, units: readonly Unit[]): Promise<Set<string>> {
  if (units.length === 0) return new Set();
  const selects = Object.entries(TABLES).map(
    ([table, unit]) =>
      `SELECT DISTINCT ${unit} AS unit, toUInt32(day) AS start FROM ${table} WHERE start IN {days:Array(UInt32)}`,
  );
  const days = setOf(units.map(({ day }) => day));
  const rows = await db.query<{ unit: string; start: Seconds }>(selects.join(' UNION ALL '), { days });
  return new Set(rows.map(({ unit, start }) => `${unit}/${start}`));
}

/** Records an attempt on each country's day. What is not given stays as the last attempt left it, as its rows do. */
export async function record(
  { db, calendar, countries, day }: Work,
  fields: (probe_cc: string) => Partial<DayRecord> & Pick<DayRecord, 'status' | 'row_version'>,
): Promise<void> {
  const records = countries.map((probe_cc): DayRecord => {
    const unit = { probe_cc, day };
    return {
      ...NOTHING,
      ...calendar.recordOf(unit),
      ...unit,
      digest: calendar.digestOf(unit),
      error: '',
      ...fields(probe_cc),
      is_empty: !calendar.hasVotes(unit),
    };
  });
  await db.insert(
    'ledger_days',
    records.map((each) => ({ ...each, step: 'detect' })),
  );
  for (const each of records) calendar.record(each);
}

export function recordFailure(work: Work, row_version: number, error: unknown): Promise<void> {
  // Comparisons that have gone out of date would keep it stale, and have it tried for ever.
  return record(work, () => ({ status: 'failed', error: messageOf(error), compared: [], row_version }));
}

/** Detects one day of some countries, or of the shutdowns, and writes it. It returns the number of changepoints, unless it was overtaken. */
export async function runDay(work: Work, row_version: number): Promise<number | undefined> {
  const { db, calendar, countries, day, unrecorded } = work;
  const outcomes = await (countries.includes(SHUTDOWNS) ? findShutdowns : findBlocks)(work);
  if (await work.isOvertaken()) return undefined;
  const hadRows = countries.some((probe_cc) => {
    const last = calendar.recordOf({ probe_cc, day });
    return last ? last.status !== 'done' || last.n_blocks > 0 : unrecorded.has(`${probe_cc}/${day}`);
  });
  const mayHaveRows = outcomes.some(({ changed }) => changed.length > 0);
  if (mayHaveRows || hadRows) await record(work, () => ({ status: 'started', row_version }));
  const replace = async <Row extends object>(table: keyof typeof TABLES, rows: Row[]): Promise<Row[]> => {
    for (const chunk of chunksOf(rows, ROWS_AT_ONCE))
      await db.insert(
        table,
        chunk.map((row) => ({ ...row, day, row_version })),
      );
    if (hadRows || mayHaveRows)
      await db.command(sql('detection/bury_days', { table, unit: TABLES[table] }), { countries, day });
    return rows;
  };
  const blocks = joined(outcomes.map(({ changed }) => changed));
  const [changepoints] = await together([
    changepointRows(db, joined(outcomes.map((outcome) => outcome.changepoints)), blocks).then((rows) =>
      replace('event_detector_changepoints', rows),
    ),
    replace('event_detector_blocks', blocks),
    db.insert(
      'ledger_journals',
      outcomes.flatMap(({ probe_cc, journal }) => (journal ? { day, probe_cc, journal, row_version } : [])),
    ),
  ]);
  const outcomeOf = new Map(outcomes.map((outcome): [string, Outcome] => [outcome.probe_cc, outcome]));
  const written = groupBy(changepoints, ({ probe_cc }) => (countries.includes(SHUTDOWNS) ? SHUTDOWNS : probe_cc));
  await record(work, (probe_cc) => {
    const outcome = outcomeOf.get(probe_cc);
    return {
      ...NOTHING,
      ...(outcome && recordOf(outcome)),
      world_digests: outcome?.compared?.length ? calendar.worldDigests(day) : [],
      n_changepoints: written.get(probe_cc)?.length ?? 0,
      status: 'done',
      row_version,
    };
  });
  return changepoints.length;
}
