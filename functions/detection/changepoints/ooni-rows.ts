import { TupleParam } from '@clickhouse/client';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { sql } from '../../platform/assets.js';
import { chunksOf, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { HOUR, type Seconds, startOfHour, toIso } from '../../platform/time.js';
import type { Block } from '../blocks/block.js';
import { endOfHour, type Vote } from '../votes/vote.js';

// The table of OONI's detector, which names a signal for each layer, and two for DNS.

/** A declared start or end of a block. */
interface Change {
  readonly block: Block<string>;
  readonly direction: 1 | -1;
  /** The end of the hour in which it was declared. */
  readonly until: Seconds;
  readonly evidence: number;
  readonly threshold: number;
}

/** The same with what its votes showed, in a form that can be kept. */
export interface Changepoint extends Omit<Change, 'block'> {
  readonly block_id: string;
  /** The first vote after the change. A shutdown has none. */
  readonly vote?: Pick<Vote, 'time' | 'observer'>;
  readonly hourColumns: object;
}

type OfBlock = Changepoint & Pick<Change, 'block'>;

export const SIGNALS = ['dns_isp_blocked', 'dns_other_blocked', 'tcp_blocked', 'tls_blocked', 'http_blocked'] as const;

function signalOf({ layer, probe_asn, resolver_asn }: Pick<Vote, 'layer' | 'probe_asn' | 'resolver_asn'>): string {
  if (layer !== 'dns') return `${layer}_blocked`;
  return resolver_asn === probe_asn ? 'dns_isp_blocked' : 'dns_other_blocked';
}

function signalsOf({ failure, layers, resolvers, probe_asn }: Block<string>): string[] {
  if (failure !== 'blocked') return [failure === 'slow' ? 'throttle' : 'shutdown'];
  const asns = resolvers.length > 0 ? resolvers : [probe_asn];
  return setOf(layers.flatMap((layer) => asns.map((resolver_asn) => signalOf({ layer, probe_asn, resolver_asn }))));
}

/** The columns that describe the votes of the hour in which a change was declared. */
function hourColumnsOf(votes: readonly Vote[], until: Seconds): object {
  const all = votes.filter(({ time, vote }) => endOfHour(time) === until && vote !== 'unknown' && vote !== 'down');
  const isp = all.filter(({ probe_asn, resolver_asn }) => probe_asn === resolver_asn).length;
  const shares = SIGNALS.map((signal) => {
    const among = signal === 'dns_isp_blocked' ? isp : signal === 'dns_other_blocked' ? all.length - isp : all.length;
    return [signal, among === 0 ? null : all.filter((vote) => signalOf(vote) === signal).length / among];
  });
  return {
    count: all.length,
    count_isp_resolver: isp,
    count_other_resolver: all.length - isp,
    ...Object.fromEntries(shares),
  };
}

/** `votes` are all those of the block's series. */
export function changepointOf({ block, ...change }: Change, first?: Vote, votes: readonly Vote[] = []): Changepoint {
  const vote = first && { time: first.time, observer: first.observer };
  return { ...change, block_id: block.block_id, vote, hourColumns: hourColumnsOf(votes, change.until) };
}

/** ClickHouse refuses a statement of over 50,000 elements, and each key makes several. */
const WITNESSES_AT_ONCE = { count: 1000 };

async function readWitnesses(db: Database, changes: readonly OfBlock[]): Promise<(change: OfBlock) => string> {
  const keyOf = ({ block, vote }: OfBlock): (string | number)[] => [
    block.probe_cc,
    block.service,
    block.probe_asn,
    startOfHour(vote?.time ?? 0),
    block.target,
    vote?.observer ?? 0,
  ];
  const keys = changes.filter(({ vote }) => vote).map((change) => new TupleParam(keyOf(change)));
  const uids = new Map<string, string>();
  for (const own of chunksOf(keys, WITNESSES_AT_ONCE)) {
    const rows = await db.query<{ name: string; uid: string }>(sql('detection/witnesses'), { keys: own });
    for (const { name, uid } of rows) uids.set(name, uid);
  }
  return (change) => uids.get(keyOf(change).toSpliced(1, 1).join('/')) ?? '';
}

/** Rows of `event_detector_changepoints`. What is explained otherwise, or did not hold up within the day, has none. */
export async function changepointRows(
  db: Database,
  all: readonly Changepoint[],
  blocks: readonly Block<string>[],
): Promise<{ probe_cc: string }[]> {
  const upheld = blocks.filter(({ kind, is_withdrawn }) => CENSORSHIP_KINDS.includes(kind) && !is_withdrawn);
  const blockOf = new Map(upheld.map((block) => [block.block_id, block]));
  const changes = all.flatMap((change) => {
    const block = blockOf.get(change.block_id);
    return block ? { ...change, block } : [];
  });
  const witnessOf = await readWitnesses(db, changes);
  return changes.flatMap((change) => {
    const { block, direction, until, evidence, threshold } = change;
    const times = (direction > 0 ? block.starts : block.ends).filter((time) => time <= until);
    const row = {
      ...change.hourColumns,
      ...{ probe_cc: block.probe_cc, probe_asn: block.probe_asn, domain: block.target, scope: 'network' },
      // OONI's column is a DateTime64, in which a number would mean milliseconds.
      ts: toIso(until - HOUR),
      changed_at: times.at(-1) ?? until,
      change_dir: direction,
      current_state: direction > 0 ? 'ok' : 'blk',
      s_pos: direction > 0 ? evidence : 0,
      s_neg: direction > 0 ? 0 : evidence,
      h: threshold,
      witness: witnessOf(change),
    };
    return signalsOf(block).map((block_type) => ({ ...row, block_type }));
  });
}
