import { type Calendar, type Unit } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { EventDetectorBlocksRow } from '../../platform/rows/blocks.js';
import { ALL_TIME, DAY, fromIso, type Seconds, toIso } from '../../platform/time.js';
import { type BlockRecord, isOpen } from '../model/block.js';
import { countryWith, pack, unpack } from '../model/checkpoint.js';
import type { Country } from '../model/country.js';

const KEPT_FOR = 30 * DAY;

/** A country, and the day at whose start it stands. */
export interface Position {
  readonly country: Country;
  day: Seconds;
}

function recordOf({
  address,
  service,
  day,
  is_shutdown,
  row_version,
  is_deleted,
  ...row
}: EventDetectorBlocksRow): BlockRecord {
  const times = ['event_started_at', 'detected_at', 'last_detected_at', 'end_detected_at'] as const;
  const seconds = Object.fromEntries(times.map((name) => [name, row[name] && fromIso(row[name])]));
  // The row was written from a record, with the same kinds and scopes.
  return { ...row, ...seconds, cause: address } as unknown as BlockRecord;
}

/** For each of some days, the latest checkpoint at or before it that still holds, or else its country's beginning. */
export async function readPositions(db: Database, calendar: Calendar, due: readonly Unit[]): Promise<Position[]> {
  const countries = due.map(({ probe_cc }) => probe_cc);
  const stored = await db.query<{ name: string }>(sql('detection/checkpoint_names'), { countries });
  const names = new Set(stored.map(({ name }) => name));
  const nameOf = ({ probe_cc, day, basis }: Unit): string => `${probe_cc}/${day}/${basis}`;
  const starts = due.map((unit) => {
    const earlier = calendar.unitsOf(unit.probe_cc).filter(({ day }) => day <= unit.day);
    return earlier.findLast((each) => names.has(nameOf(each))) ?? earlier[0] ?? unit;
  });
  const positions: Position[] = [];
  const wanted = { countries, days: starts.map(({ day }) => day), names: starts.map(nameOf) };
  const states = await db.query<{ probe_cc: string; state: string }>(sql('detection/checkpoints'), wanted);
  const which =
    'toUInt32(day) < transform(toString(probe_cc), {countries:Array(String)}, {days:Array(UInt32)}, toUInt32(0))';
  const fresh = starts.filter(({ probe_cc }) => !states.some((each) => each.probe_cc === probe_cc));
  // Should a checkpoint have been replaced meanwhile, its country waits for the next round.
  const first = fresh.filter((unit) => !names.has(nameOf(unit)));
  const blocks =
    first.length > 0
      ? await db.query<EventDetectorBlocksRow>(sql('detection/latest_blocks', { which }), {
          countries: first.map(({ probe_cc }) => probe_cc),
          days: first.map(({ day }) => day),
        })
      : [];
  for (const unit of starts) {
    const { probe_cc, day } = unit;
    const state = states.find((each) => each.probe_cc === probe_cc)?.state;
    const open = (): BlockRecord[] =>
      blocks
        .filter((row) => row.probe_cc === probe_cc)
        .map(recordOf)
        .filter(isOpen);
    if (state !== undefined) positions.push({ country: unpack(probe_cc, state), day });
    else if (first.includes(unit)) positions.push({ country: countryWith(probe_cc, open()), day });
  }
  return positions;
}

/** Stores countries as they stand at the start of a day each. The first of each month is kept for good. */
export function writeCheckpoints(
  db: Database,
  positions: readonly { country: Country; next: Unit; since: Seconds }[],
  row_version: number,
): Promise<void> {
  const monthOf = (day: Seconds): string => toIso(day).slice(0, 7);
  return db.insert(
    'detector_checkpoints',
    positions.map(({ country, next: { probe_cc, day, basis }, since }) => ({
      ...{ probe_cc, day, basis, state: pack(country), row_version },
      expires: monthOf(since) === monthOf(day) ? Math.round(row_version / 1e6) + KEPT_FOR : ALL_TIME.to,
    })),
  );
}
