import { DETECTION, isMost } from '../../rules/detection.js';
import { compare, groupBy, joined, setOf, sumOf } from '../platform/collections.js';
import type { EventFacts } from './events-identity.js';
import { type BlockFacts, type Tally, tallyOf } from './events-tally.js';

const EVENTS = DETECTION.events;

// Times are ISO 8601 text, which sorts as they do.
const earliest = (times: readonly string[]): string => times.reduce((a, b) => (b < a ? b : a));
const latest = (times: readonly (string | null)[]): string =>
  times.reduce<string>((a, b) => (b !== null && b > a ? b : a), '');

/**
 * Whether some blocks are over together. One that nobody has measured since most others were lifted keeps its own end
 * open, but does not hold theirs.
 */
function areOver(tallies: readonly Tally[]): boolean {
  const ended = tallies.filter(({ ended_at }) => ended_at !== null);
  const end = latest(ended.map(({ ended_at }) => ended_at));
  const blocks = (own: readonly Tally[]): number => sumOf(own, ({ n_blocks }) => n_blocks);
  const failures = (own: readonly Tally[]): number => sumOf(own, ({ n_failed }) => n_failed);
  return (
    isMost(blocks(ended), blocks(tallies)) &&
    failures(ended) >= EVENTS.liftedShare * failures(tallies) &&
    tallies.every(({ ended_at, last_blocked_at }) => ended_at !== null || last_blocked_at < end)
  );
}

/** The most that saw one site fail. An observer is on one network, but tries several of a site's names. */
function observersOf(tallies: readonly Tally[]): number {
  const ofSite = (own: readonly Tally[]): number => {
    const most = new Map<number, number>();
    for (const { asns, observers } of own)
      asns.forEach((asn, index) => most.set(asn, Math.max(most.get(asn) ?? 0, observers[index] ?? 0)));
    return sumOf(most.values(), Number);
  };
  return [...groupBy(tallies, ({ site }) => site).values()].reduce((most, own) => Math.max(most, ofSite(own)), 0);
}

function confidenceOf({
  kind,
  mechanisms,
  n_observers,
  share_before,
  share_during,
}: Omit<EventFacts, 'confidence'>): string {
  const { shutdown, blockpage, clearCut, partial } = EVENTS.confidence;
  const isClearCut = share_during - share_before >= EVENTS.clearCutShare;
  const hasBlockpage = mechanisms.some((name) => name.endsWith('.blockpage'));
  const { high, medium } = kind === 'shutdown' ? shutdown : hasBlockpage ? blockpage : isClearCut ? clearCut : partial;
  return n_observers >= high ? 'high' : n_observers >= medium ? 'medium' : 'low';
}

/** An event is nothing but a summary of its blocks. */
export function eventOf([first, ...others]: readonly [BlockFacts, ...BlockFacts[]]): EventFacts {
  return eventOfTallies([tallyOf(first), ...others.map(tallyOf)]);
}

/** It is the same however the blocks are dealt into tallies. */
export function eventOfTallies(tallies: readonly [Tally, ...Tally[]]): EventFacts {
  const [{ event_id, kind, probe_cc }] = tallies;
  const all = (list: 'targets' | 'inputs' | 'layers' | 'mechanisms' | 'categories'): string[] =>
    setOf(joined(tallies.map((tally) => tally[list])));
  const sum = (column: 'n_blocks' | 'n_measurements' | 'n_failed' | 'n_before' | 'n_failed_before'): number =>
    sumOf(tallies, (tally) => tally[column]);
  const leading = joined(tallies.map((tally) => tally.leading))
    .sort((a, b) => b.n_failed - a.n_failed || compare(a.block_id, b.block_id))
    .slice(0, EVENTS.witnesses);
  const witnesses = (which: 'witness_before' | 'witness_during' | 'witness_after'): string[] =>
    [...new Set(leading.map((block) => block[which]))].filter(Boolean);
  const isOver = areOver(tallies);
  const asns = setOf(joined(tallies.map((tally) => tally.asns)));
  const sites = groupBy(tallies, ({ site }) => site);
  const inputs = all('inputs');
  const counts = {
    n_measurements: sum('n_measurements'),
    n_failed: sum('n_failed'),
    n_before: sum('n_before'),
    n_failed_before: sum('n_failed_before'),
  };
  const event = {
    ...{ event_id, kind, probe_cc, asns, ...counts },
    targets: all('targets').filter(Boolean),
    sites: setOf(sites.keys()).filter(Boolean),
    inputs: inputs.includes('') ? [] : inputs,
    freed_sites: setOf([...sites].flatMap(([site, own]) => (site && areOver(own) ? site : []))),
    layers: all('layers'),
    mechanisms: all('mechanisms').filter(Boolean),
    categories: all('categories'),
    started_at: earliest(tallies.map(({ started_at }) => started_at)),
    detected_at: earliest(tallies.map(({ detected_at }) => detected_at)),
    last_detected_at: latest(tallies.map(({ last_detected_at }) => last_detected_at)),
    last_blocked_at: latest(tallies.map(({ last_blocked_at }) => last_blocked_at)),
    last_measured_at: latest(
      tallies.filter(({ ended_at }) => isOver || ended_at === null).map(({ last_measured_at }) => last_measured_at),
    ),
    ended_at: isOver ? latest(tallies.map(({ ended_at }) => ended_at)) : null,
    end_detected_at: isOver ? latest(tallies.map(({ end_detected_at }) => end_detected_at)) : null,
    status: isOver ? 'ended' : 'ongoing',
    is_national:
      kind === 'shutdown' ? tallies.some(({ is_national }) => is_national) : asns.length >= EVENTS.nationalNetworks,
    n_blocks: sum('n_blocks'),
    n_intervals: tallies.reduce((most, { n_intervals }) => Math.max(most, n_intervals), 1),
    n_observers: kind === 'shutdown' ? counts.n_failed : observersOf(tallies),
    share_before: counts.n_failed_before / (counts.n_before || 1),
    share_during: counts.n_failed / (counts.n_measurements || 1),
    witnesses_before: witnesses('witness_before'),
    witnesses_during: witnesses('witness_during'),
    witnesses_after: isOver ? witnesses('witness_after') : [],
  };
  return { ...event, confidence: confidenceOf(event) };
}
