import { flatten, maxBy, orderBy, sortBy, sumBy } from 'es-toolkit';
import { DETECTION } from '../../rules/detection.js';
import { groupBy, setOf } from '../platform/collections.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import { fromIso, HOUR } from '../platform/time.js';
import type { EventFacts } from './events-identity.js';
import { subjectsOf } from './events-subjects.js';
import { NO_RHYTHM, type Rhythm } from './rhythm.js';

const EVENTS = DETECTION.events;

/** As it is stored, or as the view `blocks` gives it. */
export type BlockFacts = Omit<FoldedBlocksRow, 'is_national' | 'scopes' | 'day' | 'row_version' | 'is_deleted'> & {
  readonly is_national?: boolean;
};

// Times are ISO 8601 text, which sorts as they do.
const earliest = (times: readonly string[]): string => times.reduce((a, b) => (b < a ? b : a));
const latest = (times: readonly (string | null)[]): string =>
  times.reduce<string>((a, b) => (b !== null && b > a ? b : a), '');

/**
 * Whether some blocks have ended as a group: those that ended had most of the failures, and no other has been seen
 * since. A block that nobody measures stays open, but does not keep the group open.
 */
function areOver(blocks: readonly BlockFacts[]): boolean {
  const ended = blocks.filter(({ ended_at }) => ended_at !== null);
  const end = latest(ended.map(({ ended_at }) => ended_at));
  const failures = (own: readonly BlockFacts[]): number => sumBy(own, ({ n_failed }) => n_failed);
  return (
    ended.length > 0 &&
    2 * failures(ended) >= failures(blocks) &&
    blocks.every(({ ended_at, last_blocked_at }) => ended_at !== null || last_blocked_at < end)
  );
}

export type ResolverCounts = Pick<
  FoldedBlocksRow,
  'n_isp_resolver' | 'n_isp_resolver_failed' | 'n_other_resolver' | 'n_other_resolver_failed'
>;

/** With fewer lookups than this, nothing is said of a kind of resolver. */
const LEAST_LOOKUPS = 5;
/** A kind of resolver is spared if its share of failures is below this part of the other kind's. */
const SPARED_RATIO = 1 / 3;

/** Which kind of resolver fails. This needs votes through both kinds. */
export function dnsScopeOf(counts: ResolverCounts): string {
  if (Math.min(counts.n_isp_resolver, counts.n_other_resolver) < LEAST_LOOKUPS) return '';
  const isp = counts.n_isp_resolver_failed / counts.n_isp_resolver;
  const other = counts.n_other_resolver_failed / counts.n_other_resolver;
  if (other < SPARED_RATIO * isp) return 'isp_resolver';
  if (isp < SPARED_RATIO * other) return 'other_resolvers';
  return Math.min(isp, other) > 1 / 2 ? 'all_resolvers' : '';
}

/** An event's schedule is looked for on the networks of such blocks. Another network may block around the clock. */
export const mayRecur = ({ interval_starts, rhythm_hours }: BlockFacts): boolean =>
  interval_starts.length > 1 || rhythm_hours.length > 0;

/** The figures that cannot be summed over blocks. */
type Joint = Rhythm & Pick<EventFacts, 'n_observers' | 'n_sessions'>;

export function jointIn({ n_observers, n_sessions, rhythm_hours, rhythm_days, rhythm_counts }: Joint): Joint {
  return { n_observers, n_sessions, rhythm_hours, rhythm_days, rhythm_counts };
}

/** Exact for one block. For several whose votes are gone, as after a restore, the best-seen one is a lower bound. */
function jointOf(blocks: readonly [BlockFacts, ...BlockFacts[]]): Joint {
  const best = maxBy(blocks, ({ n_own_observers }) => n_own_observers) ?? blocks[0];
  return jointIn({ ...best, n_observers: best.n_own_observers, ...(blocks.length > 1 && NO_RHYTHM) });
}

/** The values that some blocks have in a column, those with the most failures first. */
function commonest(blocks: readonly BlockFacts[], valuesOf: (block: BlockFacts) => readonly string[]): string[] {
  const seen = blocks.flatMap((block) => valuesOf(block).map((value) => ({ value, weight: block.n_own })));
  const totals = [...groupBy(seen, ({ value }) => value)].map(([value, own]) => ({
    value,
    weight: sumBy(own, ({ weight }) => weight),
  }));
  return orderBy(totals, ['weight', 'value'], ['desc', 'asc']).map(({ value }) => value);
}

/** A host that so many of an event's blocks share is worth naming, though detection found a list the better explanation. */
const HOSTED_SHARE = 4 / 5;

function hostingOf(blocks: readonly BlockFacts[]): Pick<EventFacts, 'hosts' | 'hosted_sites'> {
  const sitesOf = (some: readonly BlockFacts[]): string[] => setOf(some.map(({ site }) => site));
  const collateral = blocks.filter(({ cause }) => cause !== '');
  if (collateral.length > 0)
    return { hosts: setOf(collateral.map(({ cause }) => cause)), hosted_sites: sitesOf(collateral) };
  // DNS, TLS and HTTP name the site, so a block at those layers was aimed at the site and not at its host.
  const unnamed = blocks.filter(({ mechanism }) => /^(tcp|ip)\./.test(mechanism));
  for (const column of ['address', 'provider'] as const) {
    for (const [host, own] of groupBy(unnamed, (block) => block[column])) {
      const isShared = host !== '' && setOf(own.map(({ service }) => service)).length >= EVENTS.several;
      if (isShared && own.length >= HOSTED_SHARE * blocks.length) return { hosts: [host], hosted_sites: sitesOf(own) };
    }
  }
  return { hosts: [], hosted_sites: [] };
}

/** The sites whose dates are not those of the whole. */
function stagesOf(
  blocks: readonly BlockFacts[],
  onset: string,
): Pick<EventFacts, 'freed_sites' | 'freed_at' | 'late_sites' | 'late_at'> {
  const sites = [...groupBy(sortBy(blocks, ['site']), ({ site }) => site)].filter(([site]) => site);
  const freed = sites.filter(([, own]) => areOver(own));
  const starts = sites.map(([site, own]) => ({ site, at: earliest(own.map(({ started_at }) => started_at)) }));
  const late = sortBy(starts, ['at']).filter(({ at }) => fromIso(at) >= fromIso(onset) + EVENTS.togetherHours * HOUR);
  return {
    freed_sites: freed.map(([site]) => site),
    freed_at: freed.map(([, own]) => latest(own.map(({ ended_at }) => ended_at))),
    late_sites: late.map(({ site }) => site),
    late_at: late.map(({ at }) => at),
  };
}

/** What is too doubtful for `medium` is not declared, but suspected. */
function confidenceOf(event: Omit<EventFacts, 'confidence'>): string {
  const { kind, mechanisms, n_observers, share_before, share_during } = event;
  if (kind === 'suspected') return 'low';
  const isClearCut =
    share_during - share_before >= EVENTS.clearCutShare || mechanisms.some((name) => name.endsWith('.blockpage'));
  return isClearCut && n_observers >= EVENTS.sureObservers ? 'high' : 'medium';
}

/** An event is nothing but a summary of its blocks. `sumUp` reads `joint` from their votes. */
export function eventOf(blocks: readonly [BlockFacts, ...BlockFacts[]], joint = jointOf(blocks)): EventFacts {
  const [{ event_id, kind, probe_cc }] = blocks;
  const all = <Column extends keyof BlockFacts>(column: Column): BlockFacts[Column][] =>
    blocks.map((block) => block[column]);
  const sum = (column: Extract<keyof BlockFacts, `n_${string}`>): number => sumBy(all(column), Number);
  const leading = orderBy(blocks, ['n_failed', 'block_id'], ['desc', 'asc']).slice(0, EVENTS.witnesses);
  const witnesses = (which: 'witness_before' | 'witness_during' | 'witness_after'): string[] =>
    [...new Set(leading.map((block) => block[which]))].filter(Boolean);
  const isOver = areOver(blocks);
  const asns = setOf(all('probe_asn'));
  const started_at = earliest(all('started_at'));
  const inputs = setOf(all('input'));
  const counts = {
    n_measurements: sum('n_measurements'),
    n_failed: sum('n_failed'),
    n_before: sum('n_before'),
    n_failed_before: sum('n_failed_before'),
    n_own: sum('n_own'),
    n_own_before: sum('n_own_before'),
    n_isp_resolver: sum('n_isp_resolver'),
    n_isp_resolver_failed: sum('n_isp_resolver_failed'),
    n_other_resolver: sum('n_other_resolver'),
    n_other_resolver_failed: sum('n_other_resolver_failed'),
  };
  const event = {
    ...{ event_id, kind, probe_cc, asns, started_at, ...counts, ...joint },
    ...subjectsOf(blocks),
    ...stagesOf(blocks, started_at),
    targets: setOf(all('target')).filter(Boolean),
    sites: setOf(all('site')).filter(Boolean),
    inputs: inputs.includes('') ? [] : inputs,
    causes: setOf(all('cause')).filter(Boolean),
    ...hostingOf(blocks),
    software_versions: setOf(all('software_version')).filter(Boolean),
    dns_scope: dnsScopeOf(counts),
    forged_addresses: commonest(blocks, (block) => block.forged_addresses),
    blockpage_titles: commonest(blocks, (block) => block.blockpage_titles),
    certificate_issuers: commonest(blocks, (block) => block.certificate_issuers),
    fingerprints: commonest(blocks, (block) => block.fingerprints),
    products: commonest(blocks, (block) => block.products),
    rhythm_asns: joint.rhythm_hours.length > 0 ? setOf(blocks.filter(mayRecur).map(({ probe_asn }) => probe_asn)) : [],
    layers: setOf(flatten(all('layers'))),
    mechanisms: setOf(all('mechanism')).filter(Boolean),
    categories: setOf(flatten(all('categories'))),
    detected_at: earliest(all('detected_at')),
    last_detected_at: latest(all('last_detected_at')),
    last_blocked_at: latest(all('last_blocked_at')),
    last_measured_at: latest(
      blocks.filter(({ ended_at }) => isOver || ended_at === null).map(({ last_measured_at }) => last_measured_at),
    ),
    ended_at: isOver ? latest(all('ended_at')) : null,
    end_detected_at: isOver ? latest(all('end_detected_at')) : null,
    status: isOver ? 'ended' : 'ongoing',
    is_national: kind === 'shutdown' ? all('is_national').some(Boolean) : asns.length >= EVENTS.several,
    is_new: all('is_new').every(Boolean),
    n_blocks: blocks.length,
    n_intervals: blocks.reduce((most, { interval_starts }) => Math.max(most, interval_starts.length), 1),
    n_observers: kind === 'shutdown' ? counts.n_failed : joint.n_observers,
    share_before: counts.n_failed_before / (counts.n_before || 1),
    share_during: counts.n_failed / (counts.n_measurements || 1),
    witnesses_before: witnesses('witness_before'),
    witnesses_during: witnesses('witness_during'),
    witnesses_after: isOver ? witnesses('witness_after') : [],
  };
  return { ...event, confidence: confidenceOf(event) };
}
