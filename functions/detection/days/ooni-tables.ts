// The two tables of OONI's detector, which names a signal for each layer, and two for DNS.
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { serviceOf } from '../../../rules/services.js';
import type { Unit } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import { columnsOf, groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import type { BlockRecord, Changepoint } from '../model/block.js';

const SIGNALS = ['dns_isp_blocked', 'dns_other_blocked', 'tcp_blocked', 'tls_blocked', 'http_blocked'];

const STATE_COLUMNS = SIGNALS.flatMap((signal) => {
  const shows = `has(signals, '${signal}')`;
  return Object.entries({
    current_state: `if(max(is_open AND ${shows}), 'blk', 'ok')`,
    s_pos: `maxOrNullIf(evidence, ${shows})`,
    last_change: `argMaxIf(if(is_open, toInt8(has_onset), -1), changed_at, ${shows})`,
    last_ts: `maxOrNullIf(changed_at, ${shows} AND (has_onset OR NOT is_open))`,
  }).map(([name, value]) => ({ name: `${signal}_${name}`, value }));
});

export type ChangeRow = Pick<Changepoint, 'changed_at'>;

interface Writing {
  readonly to: Seconds;
  readonly version: number;
}

function signalsOf({ failure, layers, resolvers, probe_asn }: BlockRecord): string[] {
  if (failure !== 'blocked') return [failure === 'slow' ? 'throttle' : 'shutdown'];
  const ofDns = (resolvers.length > 0 ? resolvers : [probe_asn]).map((asn) =>
    asn === probe_asn ? 'dns_isp' : 'dns_other',
  );
  return setOf(layers.flatMap((layer) => (layer === 'dns' ? ofDns : layer))).map((name) => `${name}_blocked`);
}

/** The rows of `event_detector_changepoints` for a change, but for what its votes showed. A block with no onset has only its end. */
export function changeRowsOf({ block, declared_at, ...change }: Changepoint): ChangeRow[] {
  const { probe_cc, probe_asn, target, has_onset } = block;
  const row = { ...change, probe_cc, probe_asn, target, service: serviceOf(target), ts: declared_at - HOUR };
  return has_onset || change.direction < 0 ? signalsOf(block).map((block_type) => ({ ...row, block_type })) : [];
}

export async function writeChangepoints(db: Database, rows: readonly ChangeRow[], writing: Writing): Promise<void> {
  if (rows.length === 0) return;
  const since = rows.reduce((first, { changed_at }) => Math.min(first, changed_at), writing.to);
  await db.command(sql('detection/write_changepoints'), { ...columnsOf(rows), ...writing, since });
}

/** Writes `event_detector_cusums` for some days, from the blocks that are stored. */
export function writeBlockedSeries(db: Database, units: readonly Unit[], writing: Writing): Promise<void> {
  const voted = units.filter(({ n_votes }) => n_votes > 0);
  const days = groupBy(voted, ({ probe_cc }) => probe_cc);
  const fragments = {
    columns: STATE_COLUMNS.map(({ name }) => name).join(', '),
    values: STATE_COLUMNS.map(({ value }) => value).join(', '),
  };
  return db.command(sql('detection/blocked_series', fragments), {
    ...writing,
    kinds: CENSORSHIP_KINDS,
    countries: [...days.keys()],
    days: [...days.values()].map((own) => own.map(({ day }) => day)),
  });
}
