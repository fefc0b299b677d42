// Scores detection against labels. It does no I/O, so it scores a dry run like a real one.
import { serviceOf } from '../../rules/services.js';
import { groupBy, setOf } from '../platform/collections.js';
import { DAY, fromIso, HOUR, type TimeRange } from '../platform/time.js';
import type { Block } from './blocks.js';
import type { EventFacts } from './events-identity.js';
import { APP_TESTS, type EventLabel } from './labels.js';

/** Labels are dated by the day, often in local time. */
export const EARLY = DAY;
/** A later onset is another event, however long the labelled one lasted. */
export const LATE = 7 * DAY;

/**
 * An event or a block. Blocks are more exact: an event does not say which of its sites failed on which network, nor
 * when each joined it or came back.
 */
export type Detected = Pick<EventFacts, 'event_id' | 'kind' | 'probe_cc' | 'started_at'> & {
  /** It counts in place of `kind`, or a confirmation would be scored against itself. */
  readonly detected_kind?: string;
  readonly status?: string;
} & (Pick<EventFacts, 'sites' | 'targets' | 'asns'> | Pick<Block, 'site' | 'target' | 'probe_asn' | 'interval_starts'>);

export const LABEL_RESULTS = ['found', 'missed', 'false alert', 'avoided', 'disputed'] as const;
export type LabelResult = (typeof LABEL_RESULTS)[number];

export interface LabelScore<Item extends Detected = Detected> {
  readonly label: EventLabel;
  /** `found` or `missed` for a true event, and `false alert` or `avoided` for a false one. */
  readonly result: LabelResult;
  /** What matches it, each with the onset or return that does. */
  readonly matches: readonly { readonly item: Item; readonly start: string }[];
}

/** The services that a label is about. Empty for any. */
export function servicesOf({ target_set, test_names }: EventLabel): string[] {
  return setOf([...target_set, ...test_names.filter((name) => APP_TESTS.includes(name))].map(serviceOf));
}

/** From a label's earliest onset to the last that still counts. A real block may follow soon after a false one. */
export function onsetsOf({ event_class, onset_earliest, onset_latest, resolution_latest }: EventLabel): TimeRange {
  const least = event_class === 'false_positive_event' ? HOUR : DAY;
  const to = Math.max(onset_latest + least, Math.min(resolution_latest ?? Infinity, onset_latest + LATE));
  return { from: onset_earliest, to };
}

function kindsFor({ event_class, event_kind }: EventLabel): readonly string[] {
  if (event_kind === 'shutdown') return ['shutdown'];
  return event_kind === 'standing' || event_class === 'false_positive_event' ? ['blocking', 'standing'] : ['blocking'];
}

/**
 * A true label lists only the networks that somebody checked, so a block of its service on any network counts. A false
 * label rules out only the names and networks that it lists.
 */
function placeTest(label: EventLabel): (item: Detected) => boolean {
  const services = servicesOf(label);
  const isFalse = label.event_class === 'false_positive_event';
  const isNamed = (name: string): boolean =>
    isFalse && label.target_set.length > 0 ? label.target_set.includes(name) : services.includes(serviceOf(name));
  return (item) => {
    const [names, asns] =
      'asns' in item ? [[...item.sites, ...item.targets], item.asns] : [[item.site, item.target], [item.probe_asn]];
    return (
      (!isFalse || label.asn_scope.length === 0 || asns.some((asn) => label.asn_scope.includes(asn))) &&
      (services.length === 0 || names.some(isNamed))
    );
  };
}

function resultOf({ event_class }: EventLabel, hasMatch: boolean): LabelResult {
  if (event_class === 'disputed') return 'disputed';
  if (event_class === 'true_event') return hasMatch ? 'found' : 'missed';
  return hasMatch ? 'false alert' : 'avoided';
}

export function scoreLabel<Item extends Detected>(label: EventLabel, items: readonly Item[]): LabelScore<Item> {
  const [{ from, to }, kinds, isInPlace] = [onsetsOf(label), kindsFor(label), placeTest(label)];
  const matches = items.flatMap((item) => {
    if (item.probe_cc !== label.probe_cc || item.status === 'retracted') return [];
    if (!kinds.includes(item.detected_kind ?? item.kind)) return [];
    // A block that is back keeps its id, and its return may have a label of its own.
    const starts = 'interval_starts' in item ? item.interval_starts : [item.started_at];
    const start = starts.find((time) => fromIso(time) >= from - EARLY && fromIso(time) < to);
    return start && isInPlace(item) ? { item, start } : [];
  });
  return { label, result: resultOf(label, matches.length > 0), matches };
}

/** Each label's score, and how many have each result. A label counts as missed or avoided even if its data is not loaded. */
export function scoreAgainstLabels<Item extends Detected>(
  items: readonly Item[],
  labels: readonly EventLabel[],
): { scores: LabelScore<Item>[]; totals: Record<LabelResult, number> } {
  const ofCountry = groupBy(items, ({ probe_cc }) => probe_cc);
  const scores = labels.map((label) => scoreLabel(label, ofCountry.get(label.probe_cc) ?? []));
  const totals = { found: 0, missed: 0, 'false alert': 0, avoided: 0, disputed: 0 };
  for (const { result } of scores) totals[result]++;
  return { scores, totals };
}
