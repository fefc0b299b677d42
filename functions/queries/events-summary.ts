import { DETECTION } from '../../rules/detection.js';
import { compare, groupBy, joined, setOf, sumOf } from '../platform/collections.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import type { EventFacts } from './events-identity.js';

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
 * Whether some blocks are over together: those that have ended had most of the failures, and no other has been seen
 * since. One that nobody has measured keeps its own end open, but does not hold theirs.
 */
function areOver(blocks: readonly BlockFacts[]): boolean {
  const ended = blocks.filter(({ ended_at }) => ended_at !== null);
  const end = latest(ended.map(({ ended_at }) => ended_at));
  const failures = (own: readonly BlockFacts[]): number => sumOf(own, ({ n_failed }) => n_failed);
  return (
    ended.length > 0 &&
    2 * failures(ended) >= failures(blocks) &&
    blocks.every(({ ended_at, last_blocked_at }) => ended_at !== null || last_blocked_at < end)
  );
}

/** The most that saw one site fail. An observer is on one network, but tries several of a site's names. */
function observersOf(blocks: readonly BlockFacts[]): number {
  const ofSite = (own: readonly BlockFacts[]): number =>
    sumOf(groupBy(own, ({ probe_asn }) => probe_asn).values(), (named) =>
      Math.max(...named.map(({ n_observers }) => n_observers)),
    );
  return [...groupBy(blocks, ({ site }) => site).values()].reduce((most, own) => Math.max(most, ofSite(own)), 0);
}

/** What is too doubtful for `medium` is not declared, but suspected. */
function confidenceOf({
  kind,
  mechanisms,
  n_observers,
  share_before,
  share_during,
}: Omit<EventFacts, 'confidence'>): string {
  if (kind === 'suspected') return 'low';
  const isClearCut =
    share_during - share_before >= EVENTS.clearCutShare || mechanisms.some((name) => name.endsWith('.blockpage'));
  return isClearCut && n_observers >= EVENTS.sureObservers ? 'high' : 'medium';
}

/** An event is nothing but a summary of its blocks. */
export function eventOf(blocks: readonly [BlockFacts, ...BlockFacts[]]): EventFacts {
  const [{ event_id, kind, probe_cc }] = blocks;
  const all = <Column extends keyof BlockFacts>(column: Column): BlockFacts[Column][] =>
    blocks.map((block) => block[column]);
  const sum = (column: 'n_measurements' | 'n_failed' | 'n_before' | 'n_failed_before'): number =>
    sumOf(all(column), Number);
  const leading = blocks
    .toSorted((a, b) => b.n_failed - a.n_failed || compare(a.block_id, b.block_id))
    .slice(0, EVENTS.witnesses);
  const witnesses = (which: 'witness_before' | 'witness_during' | 'witness_after'): string[] =>
    [...new Set(leading.map((block) => block[which]))].filter(Boolean);
  const isOver = areOver(blocks);
  const asns = setOf(all('probe_asn'));
  const sites = groupBy(blocks, ({ site }) => site);
  const inputs = setOf(all('input'));
  const counts = {
    n_measurements: sum('n_measurements'),
    n_failed: sum('n_failed'),
    n_before: sum('n_before'),
    n_failed_before: sum('n_failed_before'),
  };
  const event = {
    ...{ event_id, kind, probe_cc, asns, ...counts },
    targets: setOf(all('target')).filter(Boolean),
    sites: setOf(sites.keys()).filter(Boolean),
    inputs: inputs.includes('') ? [] : inputs,
    causes: setOf(all('cause')).filter(Boolean),
    freed_sites: setOf([...sites].flatMap(([site, own]) => (site && areOver(own) ? site : []))),
    layers: setOf(joined(all('layers'))),
    mechanisms: setOf(all('mechanism')).filter(Boolean),
    categories: setOf(joined(all('categories'))),
    started_at: earliest(all('started_at')),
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
    n_observers: kind === 'shutdown' ? counts.n_failed : observersOf(blocks),
    share_before: counts.n_failed_before / (counts.n_before || 1),
    share_during: counts.n_failed / (counts.n_measurements || 1),
    witnesses_before: witnesses('witness_before'),
    witnesses_during: witnesses('witness_during'),
    witnesses_after: isOver ? witnesses('witness_after') : [],
  };
  return { ...event, confidence: confidenceOf(event) };
}
