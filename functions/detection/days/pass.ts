import { chunk } from 'es-toolkit';
import { serviceOf } from '../../../rules/services.js';
import { type Attempt, type Calendar, type Unit, windowsOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import { numberOf } from '../../platform/digest.js';
import type { Seconds, TimeRange } from '../../platform/time.js';
import { type Asking, type DayResult, detectDay } from '../model/detect.js';
import { abroadReader, readPresence, readVotes } from '../votes/read.js';
import type { Position } from './checkpoints.js';
import { type ChangeRow, changeRowsOf, writeBlockedSeries, writeChangepoints } from './ooni-tables.js';

/** Bounds the text of one insert. */
const ROWS_AT_ONCE = 20_000;

/** Some days of some countries, each from its position on. They share their statements. */
export interface Pass {
  readonly db: Database;
  readonly calendar: Calendar;
  readonly positions: readonly Position[];
  readonly range: TimeRange;
  readonly version: number;
}

interface Detected extends DayResult {
  readonly probe_cc: string;
  readonly day: Seconds;
  readonly changes: readonly ChangeRow[];
}

function unitsIn({ calendar, range }: Pass, { country, day }: Position): Unit[] {
  return calendar.unitsOf(country.probe_cc).filter((unit) => unit.day >= day && unit.day < range.to);
}

/** Records an attempt on some days. Fields that it does not set keep the values of the last attempt. */
export function recordDays(
  db: Database,
  units: readonly Unit[],
  fields: (unit: Unit) => Pick<Attempt, 'status'> & { row_version: number; error?: string },
): Promise<void> {
  return db.insert(
    'ledger_days',
    units.map((unit) => {
      const { probe_cc, day, digest, attempt } = unit;
      return { step: 'detect', probe_cc, day, digest, output: attempt?.output ?? 0, ...fields(unit) };
    }),
  );
}

async function answered<Result>(asking: Asking<Result>, ask: ReturnType<typeof abroadReader>): Promise<Result> {
  let step = asking.next();
  while (!step.done) step = asking.next(await ask(step.value));
  return step.value;
}

/** Reads the votes and takes each country through its days. The calendar learns of each result, for the next day's digest. */
async function detectDays(pass: Pass): Promise<Detected[]> {
  const { db, calendar, positions, range } = pass;
  const countries = positions.map(({ country }) => country.probe_cc);
  const [votes, presenceOf] = await Promise.all([
    readVotes(db, countries, range),
    readPresence(db, countries, { range: windowsOf(range), coverage: calendar.coverage }),
  ]);
  const ask = abroadReader(db, range.to);
  const detected: Detected[] = [];
  for (const position of positions) {
    const { country } = position;
    const presence = presenceOf(country.probe_cc);
    for (const unit of unitsIn(pass, position)) {
      const { probe_cc, day, thresholds, content } = unit;
      const own = votes.get(probe_cc)?.get(day) ?? [];
      const result = await answered(detectDay(country, { day, votes: own, presence, thresholds }), ask);
      const decided = [...result.blocks, ...country.silences, ...country.shutdowns];
      calendar.record(unit, { status: 'done', digest: '', output: content + (decided.length && numberOf(decided)) });
      detected.push({ ...result, probe_cc, day, changes: result.changepoints.flatMap(changeRowsOf) });
    }
    votes.delete(country.probe_cc);
  }
  return detected;
}

/** Detects the days of a pass and writes them. It returns them, with the number of their changepoints. */
export async function runPass(pass: Pass): Promise<{ days: Seconds[]; changepoints: number }> {
  const { db, calendar, positions, range, version } = pass;
  const unitsNow = (): Unit[] => positions.flatMap((position) => unitsIn(pass, position));
  const before = unitsNow();
  const detected = await detectDays(pass);
  await recordDays(db, before, () => ({ status: 'started', row_version: version }));
  const insert = async (table: string, rowsOf: (each: Detected) => readonly object[]): Promise<void> => {
    const rows = detected.flatMap((each) =>
      rowsOf(each).map((row) => ({ ...row, probe_cc: each.probe_cc, day: each.day, row_version: version })),
    );
    for (const batch of chunk(rows, ROWS_AT_ONCE)) await db.insert(table, batch);
  };
  const [countries, firsts] = [positions.map(({ country }) => country.probe_cc), positions.map(({ day }) => day)];
  const supersede = (table: string): Promise<void> =>
    db.command(sql('detection/supersede_days', { table }), { ...range, version, countries, firsts });
  const [changes, writing] = [detected.flatMap((each) => each.changes), { to: range.to, version }];
  await insert('event_detector_blocks', ({ blocks }) =>
    blocks.map(({ cause, ...block }) => ({ ...block, address: cause, service: serviceOf(block.target) })),
  );
  await supersede('event_detector_blocks');
  await insert('event_detector_weighings', ({ weighings }) => weighings);
  await writeChangepoints(db, changes, writing);
  await writeBlockedSeries(db, before, writing);
  for (const table of ['weighings', 'changepoints', 'cusums']) await supersede(`event_detector_${table}`);

  const after = unitsNow();
  const counts = new Map(detected.map((each) => [`${each.probe_cc}/${each.day}`, each]));
  await recordDays(db, after, ({ probe_cc, day }) => {
    const own = counts.get(`${probe_cc}/${day}`);
    return { status: 'done', row_version: version, n_blocks: own?.blocks.length, n_changepoints: own?.changes.length };
  });
  for (const unit of after)
    calendar.record(unit, { status: 'done', digest: unit.digest, output: unit.attempt?.output ?? 0 });
  return { days: after.map(({ day }) => day), changepoints: changes.length };
}
