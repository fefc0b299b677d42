import { DETECTION } from '../../rules/detection.js';
import { compare, groupBy, joined, setOf, sumOf } from '../platform/collections.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import type { EventFacts } from './events-identity.js';

/** As the fold makes it, or as the view `blocks` gives it. */
type FoldedBlock = Omit<FoldedBlocksRow, 'is_national' | 'day' | 'row_version' | 'is_deleted'> & {
  readonly is_national?: boolean;
};

const EVENTS = DETECTION.events;

// Times are ISO 8601 text, which sorts as they do.
const earliest = (times: readonly string[]): string => times.reduce((a, b) => (b < a ? b : a));
const latest = (times: readonly (string | null)[]): string =>
  times.reduce<string>((a, b) => (b !== null && b > a ? b : a), '');

/**
 * Whether some blocks are over together. One that nobody has measured since most others were lifted keeps its own end
 * open, but does not hold theirs.
 */
function areOver(blocks: readonly FoldedBlock[]): boolean {
  const ended = blocks.filter(({ ended_at }) => ended_at !== null);
  const end = latest(ended.map(({ ended_at }) => ended_at));
  const failures = (own: readonly FoldedBlock[]): number => sumOf(own, ({ n_failed }) => n_failed);
  return (
    ended.length * 2 > blocks.length &&
    failures(ended) >= EVENTS.liftedShare * failures(blocks) &&
    blocks.every(({ ended_at, last_blocked_at }) => ended_at !== null || last_blocked_at < end)
  );
}

/** The most that saw one site fail. An observer is on one network, but tries several of a site's names. */
function observersOf(blocks: readonly FoldedBlock[]): number {
  const ofSite = (own: readonly FoldedBlock[]): number =>
    sumOf(groupBy(own, ({ probe_asn }) => probe_asn).values(), (ofNetwork) =>
      ofNetwork.reduce((most, { n_observers }) => Math.max(most, n_observers), 0),
    );
  return [...groupBy(blocks, ({ site }) => site).values()].reduce((most, own) => Math.max(most, ofSite(own)), 0);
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
export function eventOf(unordered: readonly [FoldedBlock, ...FoldedBlock[]]): EventFacts {
  const blocks = unordered.toSorted((a, b) => b.n_failed - a.n_failed || compare(a.block_id, b.block_id));
  const [{ event_id, kind, probe_cc }] = unordered;
  const all = <Value extends string | number>(valueOf: (block: FoldedBlock) => Value): Value[] =>
    setOf(blocks.map(valueOf)).filter((value) => value !== '');
  const allOf = (list: 'layers' | 'categories'): string[] => setOf(joined(blocks.map((block) => block[list])));
  const sum = (column: 'n_measurements' | 'n_failed' | 'n_before' | 'n_failed_before'): number =>
    sumOf(blocks, (block) => block[column]);
  const witnesses = (uidOf: (block: FoldedBlock) => string): string[] =>
    [...new Set(blocks.slice(0, EVENTS.witnesses).map(uidOf))].filter(Boolean);
  const isOver = areOver(blocks);
  const asns = all(({ probe_asn }) => probe_asn);
  const counts = {
    n_measurements: sum('n_measurements'),
    n_failed: sum('n_failed'),
    n_before: sum('n_before'),
    n_failed_before: sum('n_failed_before'),
  };
  const event = {
    ...{ event_id, kind, probe_cc, asns, ...counts },
    targets: all(({ target }) => target),
    sites: all(({ site }) => site),
    inputs: blocks.every(({ input }) => input !== '') ? all(({ input }) => input) : [],
    freed_sites: setOf(
      [...groupBy(blocks, ({ site }) => site)].flatMap(([site, own]) => (site && areOver(own) ? site : [])),
    ),
    layers: allOf('layers'),
    mechanisms: all(({ mechanism }) => mechanism),
    categories: allOf('categories'),
    started_at: earliest(blocks.map(({ started_at }) => started_at)),
    detected_at: earliest(blocks.map(({ detected_at }) => detected_at)),
    last_detected_at: latest(blocks.map(({ last_detected_at }) => last_detected_at)),
    last_blocked_at: latest(blocks.map(({ last_blocked_at }) => last_blocked_at)),
    last_measured_at: latest(
      blocks.filter(({ ended_at }) => isOver || ended_at === null).map(({ last_measured_at }) => last_measured_at),
    ),
    ended_at: isOver ? latest(blocks.map(({ ended_at }) => ended_at)) : null,
    end_detected_at: isOver ? latest(blocks.map(({ end_detected_at }) => end_detected_at)) : null,
    status: isOver ? 'ended' : 'ongoing',
    is_national:
      kind === 'shutdown' ? blocks.some(({ is_national }) => is_national) : asns.length >= EVENTS.nationalNetworks,
    n_blocks: blocks.length,
    n_intervals: blocks.reduce((most, { interval_starts }) => Math.max(most, interval_starts.length), 1),
    n_observers: kind === 'shutdown' ? counts.n_failed : observersOf(blocks),
    share_before: counts.n_failed_before / (counts.n_before || 1),
    share_during: counts.n_failed / (counts.n_measurements || 1),
    witnesses_before: witnesses(({ witness_before }) => witness_before),
    witnesses_during: witnesses(({ witness_during }) => witness_during),
    witnesses_after: isOver ? witnesses(({ witness_after }) => witness_after) : [],
  };
  return { ...event, confidence: confidenceOf(event) };
}
