import { TupleParam } from '@clickhouse/client';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import type { Unit } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { SIGNALS } from '../changepoints/ooni-rows.js';

const COLUMNS = SIGNALS.flatMap((signal) => {
  const shows = `has(signals, '${signal}')`;
  return Object.entries({
    current_state: `if(max(is_open AND ${shows}), 'blk', 'ok')`,
    s_pos: `maxOrNullIf(evidence, ${shows})`,
    last_change: `argMaxIf(if(is_open, toInt8(has_onset), -1), changed_at, ${shows})`,
    last_ts: `maxOrNullIf(changed_at, ${shows} AND (has_onset OR NOT is_open))`,
  }).map(([name, value]) => ({ name: `${signal}_${name}`, value }));
});

/** Rows that are no longer current count too. */
const CHANGED = 'FROM event_detector_blocks WHERE (probe_cc, toUInt32(day)) IN {units:Array(Tuple(String, UInt32))}';

/** Writes `event_detector_cusums` for some countries' days: whole, or only the series whose blocks changed on them. */
export async function writeBlockedSeries(
  db: Database,
  units: readonly Unit[],
  { version, isWhole }: { version: number; isWhole: boolean },
): Promise<void> {
  const changed = (own: string, theirs: string): string =>
    isWhole ? 'true' : `(${own}) IN (SELECT ${theirs} ${CHANGED})`;
  const days = setOf(units.map(({ day }) => day));
  const params = {
    version,
    days,
    from: days[0],
    kinds: CENSORSHIP_KINDS,
    countries: setOf(units.map(({ probe_cc }) => probe_cc)),
    units: units.map(({ probe_cc, day }) => new TupleParam([probe_cc, day])),
  };
  const fragments = {
    columns: COLUMNS.map(({ name }) => name).join(', '),
    values: COLUMNS.map(({ value }) => value).join(', '),
    changed: changed('probe_cc, probe_asn, target', 'probe_cc, probe_asn, target'),
  };
  await db.command(sql('detection/blocked_series', fragments), params);
  await db.command(
    sql('detection/bury_series', {
      changed: changed('t.probe_cc, t.probe_asn, t.domain, t.day', 'probe_cc, probe_asn, target, day'),
    }),
    params,
  );
}
