import { type Calendar, type Unit } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow } from '../../platform/rows/blocks.js';
import { ALL_TIME, DAY, fromIso, type Seconds, toIso } from '../../platform/time.js';
import { type BlockRecord, isOpen } from '../model/block.js';
import { countryWith, pack, unpack } from '../model/checkpoint.js';
import type { Country } from '../model/country.js';

const KEPT_FOR = 30 * DAY;
const BEFORE_THEIR_DAY = 'day < {days:Array(UInt32)}[indexOf({countries:Array(String)}, toString(probe_cc))]';

/** A country's state at the start of a day. */
export interface Position {
  readonly country: Country;
  day: Seconds;
}

function recordOf(stored: EventDetectorBlocksRow): BlockRecord {
  const { address, service, day, is_shutdown, row_version, is_deleted, ...row } = stored;
  const times = ['event_started_at', 'detected_at', 'last_detected_at', 'end_detected_at'] as const;
  const seconds = Object.fromEntries(times.map((name) => [name, row[name] && fromIso(row[name])]));
  // The row was written from a record, with the same kinds and scopes.
  return { ...row, ...seconds, cause: address } as unknown as BlockRecord;
}

/** For each of some days, the latest valid checkpoint at or before it, or else the country's first day. */
export async function readPositions(db: Database, calendar: Calendar, due: readonly Unit[]): Promise<Position[]> {
  const countries = due.map(({ probe_cc }) => probe_cc);
  const stored = await db.query<{ name: string }>(sql('detection/checkpoint_names'), { countries });
  const names = new Set(stored.map(({ name }) => name));
  const nameOf = ({ probe_cc, day, basis }: Unit): string => `${probe_cc}/${day}/${basis}`;
  const starts = due.map((unit) => {
    const earlier = calendar.unitsOf(unit.probe_cc).filter(({ day }) => day <= unit.day);
    return earlier.findLast((each) => names.has(nameOf(each))) ?? earlier[0] ?? unit;
  });
  const wanted = { countries, days: starts.map(({ day }) => day), names: starts.map(nameOf) };
  const states = await db.query<{ probe_cc: string; state: string }>(sql('detection/checkpoints'), wanted);
  // If a checkpoint has been replaced meanwhile, its country waits for the next round.
  const resumed = starts.flatMap(({ probe_cc, day }) =>
    states.filter((each) => each.probe_cc === probe_cc).map(({ state }) => ({ country: unpack(probe_cc, state), day })),
  );
  const fresh = starts.filter((unit) => !names.has(nameOf(unit)));
  if (fresh.length === 0) return resumed;
  const blocks = await db.query<EventDetectorBlocksRow>(sql('detection/latest_blocks', { which: BEFORE_THEIR_DAY }), {
    countries: fresh.map(({ probe_cc }) => probe_cc),
    days: fresh.map(({ day }) => day),
  });
  const open = groupBy(blocks.map(recordOf).filter(isOpen), ({ probe_cc }) => probe_cc);
  const begun = fresh.map(({ probe_cc, day }) => ({ country: countryWith(probe_cc, open.get(probe_cc) ?? []), day }));
  return [...resumed, ...begun];
}

/** Stores each country's state at the start of a day. The first checkpoint of each month never expires. */
export function writeCheckpoints(
  db: Database,
  positions: readonly { country: Country; next: Unit; since: Seconds }[],
  row_version: number,
): Promise<void> {
  const monthOf = (day: Seconds): string => toIso(day).slice(0, 7);
  return db.insert(
    'detector_checkpoints',
    positions.map(({ country, next: { probe_cc, day, basis }, since }) => ({
      probe_cc,
      day,
      basis,
      state: pack(country),
      row_version,
      expires: monthOf(since) === monthOf(day) ? Math.round(row_version / 1e6) + KEPT_FOR : ALL_TIME.to,
    })),
  );
}
