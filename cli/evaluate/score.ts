import { sumBy } from 'es-toolkit';
import { setOf } from '../../functions/platform/collections.js';
import type { Database } from '../../functions/platform/database/database.js';
import { fromIso, HOUR, type Seconds } from '../../functions/platform/time.js';
import { type Block, listBlocks } from '../../functions/queries/blocks.js';
import { readAnnouncements } from '../../functions/queries/events-announced.js';
import { declarationOf } from '../../functions/queries/events.js';
import {
  EARLY,
  type LabelResult,
  LATE,
  onsetsOf,
  scoreLabel,
  servicesOf,
} from '../../functions/queries/label-scores.js';
import type { EventLabel } from '../../functions/queries/labels.js';
import { serviceOf, sitesOfService } from '../../rules/services.js';
import type { IntervalLabel } from './labels.js';
import { type Lack, lackOf, type Need } from './loaded.js';

export interface EventScore {
  readonly label: EventLabel;
  readonly need: Need;
  readonly result: LabelResult | Lack;
  /** The delay from the latest, and from the earliest, onset that the label allows. */
  readonly delay_hours?: readonly [number, number];
  /** The events that would have been announced. */
  readonly event_ids: readonly string[];
  /** Those of the label's networks that they name. */
  readonly asns: readonly number[];
  /** For a missed label, the other kinds of event that were recorded in its place. */
  readonly other_kinds: readonly string[];
}

export interface IntervalScore {
  readonly label: IntervalLabel;
  readonly need: Need;
  readonly result: 'alerted' | 'silent' | Lack;
}

function blocksOf(db: Database, { probe_cc, services, asns, from, to }: Need): Promise<Block[]> {
  return listBlocks(db, { countries: [probe_cc], targets: services.flatMap(sitesOfService), asns, from, to });
}

export async function scoreEvent(db: Database, label: EventLabel): Promise<EventScore> {
  const { probe_cc, test_names, onset_earliest, onset_latest } = label;
  const need = { probe_cc, services: servicesOf(label), test_names, asns: [], ...onsetsOf(label) };
  const blocks = await blocksOf(db, { ...need, from: Math.max(0, onset_earliest - EARLY) });
  const { result, matches } = scoreLabel(label, blocks);
  const score = {
    ...{ label, need, result, other_kinds: [], event_ids: setOf(matches.map(({ item }) => item.event_id)) },
    asns: label.asn_scope.filter((asn) => matches.some(({ item }) => item.probe_asn === asn)),
  };
  if (result === 'disputed' || result === 'false alert') return score;
  if (matches.length === 0) {
    const kinds = blocks.map(({ detected_kind: kind }) => (kind === 'blocking' ? 'an earlier block' : kind));
    // Blocks show that the data is there, even where no vote precedes them.
    const isSeen = blocks.some(({ started_at }) => result === 'avoided' && fromIso(started_at) >= need.from - EARLY);
    return { ...score, other_kinds: setOf(kinds), result: (isSeen ? undefined : await lackOf(db, need)) ?? result };
  }
  let declared = Infinity;
  for (const { item, start } of matches) declared = Math.min(declared, await declarationOf(db, item, start));
  const since = (onset: Seconds): number => (declared - onset) / HOUR;
  return { ...score, delay_hours: [since(onset_latest), since(onset_earliest)] };
}

/** An interval has an alert if a block of its site and network was declared within it, even one that was later retracted. */
export async function scoreInterval(db: Database, label: IntervalLabel): Promise<IntervalScore> {
  const { probe_cc, window_start: from, window_end: to } = label;
  const need = {
    probe_cc,
    from,
    to,
    services: [serviceOf(label.domain)],
    asns: [label.probe_asn],
    test_names: ['web_connectivity'],
  };
  // A short block may be declared after its end.
  const blocks = await blocksOf(db, { ...need, from: Math.max(0, from - LATE) });
  const announced = (await readAnnouncements(db, probe_cc))
    .flatMap(({ history }) => history.slice(0, 1))
    .filter(
      ({ asns, sites }) => asns.includes(label.probe_asn) && sites.map(serviceOf).includes(serviceOf(label.domain)),
    );
  const hasAlert = [...blocks.map((block) => ({ ...block, kind: block.detected_kind })), ...announced].some(
    ({ kind, detected_at }) => kind === 'blocking' && fromIso(detected_at) > from && fromIso(detected_at) <= to,
  );
  return { label, need, result: (await lackOf(db, need)) ?? (hasAlert ? 'alerted' : 'silent') };
}

/** The number of loaded intervals with a verdict, and the weighted share of them that have an alert. */
export function alertRate(
  scores: readonly IntervalScore[],
  verdict: IntervalLabel['verdict'],
): { loaded: number; alerted: number; rate: number | null } {
  const loaded = scores.filter(
    ({ label, result }) => label.verdict === verdict && ['alerted', 'silent'].includes(result),
  );
  const alerted = loaded.filter(({ result }) => result === 'alerted');
  const weigh = (own: readonly IntervalScore[]): number => sumBy(own, ({ label }) => label.sampling_weight);
  return {
    loaded: loaded.length,
    alerted: alerted.length,
    rate: loaded.length > 0 ? weigh(alerted) / weigh(loaded) : null,
  };
}
