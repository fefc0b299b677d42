import { setOf, sumOf } from '../../functions/platform/collections.js';
import type { Database } from '../../functions/platform/database/database.js';
import { DAY, fromIso, HOUR, type Seconds } from '../../functions/platform/time.js';
import { type Block, listBlocks } from '../../functions/queries/blocks.js';
import { readAnnouncements } from '../../functions/queries/events-announced.js';
import { declarationOf } from '../../functions/queries/events.js';
import { APP_SERVICES, serviceOf, sitesOfService } from '../../rules/services.js';
import type { EventLabel, IntervalLabel } from './labels.js';
import { type Lack, lackOf, type Need } from './loaded.js';

/** Labels are dated by the day, often in local time. */
const EARLY = DAY;
/** A later onset is another event, however long the labelled one lasted. */
const LATE = 7 * DAY;

const APPS = Object.values(APP_SERVICES).flatMap(({ apps }) => apps);

export interface EventScore {
  readonly label: EventLabel;
  readonly need: Need;
  readonly result: 'found' | 'missed' | Lack;
  /** From the latest and from the earliest onset of its bracket. */
  readonly delay_hours?: readonly [number, number];
  /** The events that would have paged. */
  readonly event_ids: readonly string[];
  /** Those of the label's networks that they name. */
  readonly asns: readonly number[];
  /** What a missed one was recorded as. */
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

/** A label's networks are those that somebody looked at, so a block on any in the country counts. */
export async function scoreEvent(db: Database, label: EventLabel): Promise<EventScore> {
  const { probe_cc, test_names, onset_earliest, onset_latest } = label;
  const to = Math.max(onset_latest + DAY, Math.min(label.resolution_latest ?? Infinity, onset_latest + LATE));
  const services = setOf([...label.target_set, ...test_names.filter((name) => APPS.includes(name))].map(serviceOf));
  const need = { probe_cc, services, test_names, asns: [], from: onset_earliest, to };
  const blocks = await blocksOf(db, { ...need, from: Math.max(0, onset_earliest - EARLY) });
  // A block that is back keeps its id, and its return may have a label of its own.
  const own = blocks.flatMap((block) => {
    const start = block.interval_starts.find((time) => fromIso(time) >= onset_earliest - EARLY && fromIso(time) < to);
    return block.kind === 'blocking' && start ? { ...block, start } : [];
  });
  const found = {
    ...{ label, need, event_ids: setOf(own.map(({ event_id }) => event_id)) },
    asns: label.asn_scope.filter((asn) => own.some(({ probe_asn }) => probe_asn === asn)),
  };
  if (own.length === 0) {
    const other_kinds = setOf(blocks.map(({ kind }) => (kind === 'blocking' ? 'an earlier block' : kind)));
    return { ...found, other_kinds, result: (await lackOf(db, need)) ?? 'missed' };
  }
  let declared = Infinity;
  for (const block of own) declared = Math.min(declared, await declarationOf(db, block, block.start));
  const since = (onset: Seconds): number => (declared - onset) / HOUR;
  return { ...found, other_kinds: [], result: 'found', delay_hours: [since(onset_latest), since(onset_earliest)] };
}

/** An alert is the declaration, within the interval, of a block of its site on its network, also if it was retracted. */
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
  const hasAlert = [...blocks, ...announced].some(
    ({ kind, detected_at }) => kind === 'blocking' && fromIso(detected_at) > from && fromIso(detected_at) <= to,
  );
  return { label, need, result: (await lackOf(db, need)) ?? (hasAlert ? 'alerted' : 'silent') };
}

/** Of the loaded intervals with a verdict: how many, and the share by weight that has an alert. */
export function alertRate(
  scores: readonly IntervalScore[],
  verdict: IntervalLabel['verdict'],
): { loaded: number; alerted: number; rate: number | null } {
  const loaded = scores.filter(
    ({ label, result }) => label.verdict === verdict && ['alerted', 'silent'].includes(result),
  );
  const alerted = loaded.filter(({ result }) => result === 'alerted');
  const weigh = (own: readonly IntervalScore[]): number => sumOf(own, ({ label }) => label.sampling_weight);
  return {
    loaded: loaded.length,
    alerted: alerted.length,
    rate: loaded.length > 0 ? weigh(alerted) / weigh(loaded) : null,
  };
}
