// Counts the votes of blocks, and of the events that they make up.
import { sortBy, sumBy } from 'es-toolkit';
import { providerOf } from '../../rules/providers.js';
import { sql } from '../platform/assets.js';
import { columnsOf, groupBy, setOf } from '../platform/collections.js';
import type { Database, Params } from '../platform/database/database.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import { ALL_TIME, fromIso, type Seconds } from '../platform/time.js';
import { type Artefacts, NO_ARTEFACTS, readArtefacts, type Sampled, WITH_ARTEFACTS } from './artefacts.js';
import { blockScopeSql, coversSql, reachesSql } from './block-scope.js';
import { BEFORE } from './blocks.js';
import type { EventFacts } from './events-identity.js';
import { type BlockFacts, dnsScopeOf, eventOf, mayRecur, type ResolverCounts } from './events-summary.js';
import { NO_RHYTHM, type Rhythm, rhythmOf, type Week } from './rhythm.js';

/** A layer is named if it has this share of a block's own failures, and so is a forged address. */
const NOTABLE_SHARE = 1 / 4;
/** The measurements of a block whose page or certificate is read. */
const SAMPLE_SIZE = 5;

/** What decides which votes belong to a block. */
export type BlockScope = Pick<
  FoldedBlocksRow,
  | 'block_id'
  | 'probe_cc'
  | 'probe_asn'
  | 'target'
  | 'input'
  | 'failure'
  | 'resolvers'
  | 'is_in_dns'
  | 'has_onset'
  | 'started_at'
  | 'ended_at'
  | 'end_detected_at'
>;

const NO_LOOKUPS = { n_isp_resolver: 0, n_isp_resolver_failed: 0, n_other_resolver: 0, n_other_resolver_failed: 0 };

const NO_COUNTS = {
  ...{ n_measurements: 0, n_blocked: 0, n_failed: 0, n_own: 0, n_before: 0, n_failed_before: 0, n_own_before: 0 },
  ...{ n_observers: 0, n_own_observers: 0, n_sessions: 0, witness_before: '', witness_after: '' },
  ...NO_LOOKUPS,
  ...{ last_blocked_at: 0 as Seconds, last_measured_at: 0 as Seconds },
};

export type Tally = typeof NO_COUNTS &
  Artefacts &
  Rhythm &
  Pick<
    FoldedBlocksRow,
    'mechanism' | 'layers' | 'witness_during' | 'address' | 'provider' | 'dns_scope' | 'forged_addresses'
  >;

/** The tally of a block with no votes. */
export const EMPTY_TALLY: Tally = {
  ...{ ...NO_COUNTS, ...NO_ARTEFACTS, ...NO_RHYTHM },
  ...{ mechanism: '', layers: [], witness_during: '', address: '', provider: '', dns_scope: '', forged_addresses: [] },
};

type Mechanisms = readonly [
  mechanism: string,
  layer: string,
  failures: number,
  witness: string,
  address: string,
  asn: number,
][];

interface TallyRow extends Week, ResolverCounts, Pick<Sampled, 'sample'> {
  readonly key: string;
  readonly mechanisms: Mechanisms;
  readonly forged: readonly [address: string, failures: number][];
}

const votesSql = (): string =>
  sql('queries/block_votes', {
    scope: blockScopeSql(),
    covers: coversSql(),
    reaches: reachesSql(),
    is_near: coversSql('since', 'horizon'),
  });

/** With `margins`, the votes before each block and up to the declaration of its end are read too. */
function paramsOf(blocks: readonly (BlockScope & { key: string })[], { margins }: { margins: boolean }): Params {
  const secondsOf = (time: string | null): Seconds => (time === null ? ALL_TIME.to : fromIso(time));
  const rows = blocks.map(({ key, probe_cc, probe_asn, target, input, failure, resolvers, ...block }) => ({
    ...{ key, probe_cc, probe_asn, target, input, failure, resolvers },
    is_in_dns: block.is_in_dns,
    has_onset: block.has_onset,
    started_at: secondsOf(block.started_at),
    ended_at: secondsOf(block.ended_at),
    since: Math.max(0, secondsOf(block.started_at) - (margins ? BEFORE : 0)),
    horizon: secondsOf(margins ? block.end_detected_at : block.ended_at),
  }));
  return {
    ...columnsOf(rows),
    countries: setOf(rows.map(({ probe_cc }) => probe_cc)),
    from: rows.reduce((first, { since }) => Math.min(first, since), ALL_TIME.to),
    to: rows.reduce((last, { horizon }) => Math.max(last, horizon), 0),
  };
}

function methodOf({
  mechanisms,
  forged,
}: TallyRow): Pick<Tally, 'mechanism' | 'layers' | 'witness_during' | 'address' | 'provider' | 'forged_addresses'> {
  const countOf = (rows: Mechanisms): number => sumBy(rows, ([, , failures]) => failures);
  const least = NOTABLE_SHARE * countOf(mechanisms);
  const [commonest] = sortBy(mechanisms, [([, , failures]) => -failures, ([name]) => name, ([, layer]) => layer]);
  const [mechanism = '', ownLayer, , witness_during = '', tried = '', address_asn = 0] = commonest ?? [];
  const layers = [...groupBy(mechanisms, ([, layer]) => layer)]
    .filter(([layer, rows]) => layer !== '' && (layer === ownLayer || countOf(rows) >= least))
    .map(([layer]) => layer);
  const forged_addresses = forged.flatMap(([address, failures]) => (failures >= least ? address : []));
  const address = ownLayer === 'dns' ? '' : tried;
  const provider = address && providerOf({ address, address_asn });
  return { mechanism, witness_during, address, provider, layers: setOf(layers), forged_addresses };
}

/** By block id. A block with no votes has no entry. */
export async function tallyBlocks(db: Database, blocks: readonly BlockScope[]): Promise<Map<string, Tally>> {
  if (blocks.length === 0) return new Map();
  const keyed = blocks.map((block) => ({ ...block, key: block.block_id }));
  const rows = await db.query<TallyRow>(
    sql('queries/tally_blocks', { votes: votesSql(), sample_size: String(SAMPLE_SIZE) }),
    { ...paramsOf(keyed, { margins: true }), with_artefacts: WITH_ARTEFACTS, most_answers: 1 / NOTABLE_SHARE },
  );
  const samples = new Map(rows.map(({ key, sample }) => [key, sample]));
  const artefacts = await readArtefacts(
    db,
    blocks.map((block) => ({ ...block, sample: samples.get(block.block_id) ?? [] })),
  );
  return new Map(
    rows.map((row) => {
      const { key, mechanisms, forged, sample, week, n_days, ...counts } = row;
      const method = methodOf(row);
      // A few stray lookups say nothing of how a block works.
      const resolvers = method.layers.includes('dns') ? { dns_scope: dnsScopeOf(row) } : NO_LOOKUPS;
      return [key, { ...EMPTY_TALLY, ...counts, ...method, ...resolvers, ...artefacts.get(key), ...rhythmOf(row) }];
    }),
  );
}

/** Builds the event of each set of blocks. Observers are counted again, since one may have seen several of the blocks. */
export async function sumUp(
  db: Database,
  sets: readonly (readonly [BlockFacts, ...BlockFacts[]])[],
): Promise<EventFacts[]> {
  const blocks = sets.flatMap((set, index) =>
    set.length > 1 && set[0].failure !== 'silent' ? set.map((block) => ({ ...block, key: String(index) })) : [],
  );
  const recurring = blocks.filter(mayRecur);
  const rows =
    blocks.length === 0
      ? []
      : await db.query<Week & { key: string; n_observers: number; n_sessions: number }>(
          sql('queries/tally_events', { votes: votesSql() }),
          {
            ...paramsOf(blocks, { margins: false }),
            recurring_keys: recurring.map(({ key }) => key),
            recurring_asns: recurring.map(({ probe_asn }) => probe_asn),
          },
        );
  const joint = new Map(
    rows.map(({ key, n_observers, n_sessions, ...week }) => [key, { n_observers, n_sessions, ...rhythmOf(week) }]),
  );
  return sets.map((set, index) => eventOf(set, joint.get(String(index))));
}
