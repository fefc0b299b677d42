// A block joins an event when it is declared, so later blocks never change which event an earlier one is in.
import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, HOUR, type Seconds, toIso } from '../../platform/time.js';
import { type Block, type EventState, isCensorship, isOpen, isSettled } from './block.js';
import type { Case } from './cases.js';
import type { Country } from './country.js';
import { firstFailureOf, type Sample } from './samples.js';

const { togetherHours, stageDays, beforeDays } = DETECTION.events;
const [TOGETHER, STAGE] = [togetherHours * HOUR, stageDays * DAY];

/** What decides which event a new block belongs to. */
export interface Onset {
  readonly kind: EventKind;
  readonly cause: string;
  /** The page, if only one is blocked. */
  readonly input?: string;
  readonly started_at: Seconds;
}

export function newEventId(probe_cc: string, started_at: Seconds, ...names: unknown[]): string {
  return `${probe_cc}-${toIso(started_at).slice(0, 10).replaceAll('-', '')}-${digestOf([started_at, names]).slice(0, 10)}`;
}

/** Whether a site that is blocked when first measured is news: the country was watched for a week before. */
export function isNew({ first_vote }: Country, { kind, started_at }: Onset): boolean {
  return kind === 'standing' && started_at - first_vote >= STAGE;
}

/** Whether a sample's failures began after a block of its site and network had settled. They are then a further stage. */
export function isOnTop(sample: Sample): boolean {
  const open = sample.place.site.blocks.filter(
    (block) => block.probe_asn === sample.place.network.probe_asn && isOpen(block),
  );
  return open.some((block) => isCensorship(block) && isSettled(block, firstFailureOf(sample)));
}

/** A block of the same service that a new one goes on with: on a further network, or as a return. */
export function continued({ families }: Country, { place, symptom }: Sample, onset: Onset): Block | undefined {
  const isRecent = (block: Block): boolean =>
    onset.started_at - Math.max(block.last_detected_at, isOpen(block) ? 0 : (block.ends.at(-1) ?? 0)) <= STAGE;
  let found: Block | undefined;
  for (const site of families.get(place.site.family) ?? [])
    for (const block of site.blocks) {
      if (block.is_withdrawn || (block.cause === '' ? onset.cause !== '' : block.symptom !== symptom)) continue;
      // A place with no past takes part in what its service shows elsewhere, be that new or old.
      const fits =
        onset.kind === 'standing'
          ? isCensorship(block) &&
            isOpen(block) &&
            (block.kind === 'standing' || site === place.site || isRecent(block))
          : block.kind === onset.kind && isRecent(block) && (block.input === '' || !!onset.input);
      if (fits && (!found || block.last_detected_at > found.last_detected_at)) found = block;
    }
  return found;
}

const hasMethod = ({ methods }: EventState, { place, symptom }: Sample): boolean =>
  methods.some(([asn, own]) => asn === place.network.probe_asn && own === symptom);

/** An event of other sites that began at the same time, or at the same provider. */
export function accompanied(country: Country, sample: Sample, onset: Onset): EventState | undefined {
  const { kind, cause, started_at } = onset;
  const { address, provider } = sample.place.site;
  // The onset lies somewhere between the last good vote and the first failure.
  const lastGood = Math.max(
    started_at - STAGE,
    ...sample.series.map(({ last_good }) => Math.min(last_good, started_at)),
  );
  const fits = (event: EventState): boolean => {
    const hasSymptom = event.methods.some(([, symptom]) => symptom === sample.symptom);
    if (event.kind !== kind || started_at > event.last_failed + (event.cause || kind === 'standing' ? STAGE : TOGETHER))
      return false;
    if (event.cause || cause) return hasSymptom && [cause, address, provider].includes(event.cause || '-');
    if (kind !== 'standing')
      return lastGood - TOGETHER <= event.renewed_at && event.renewed_at <= started_at + TOGETHER;
    // Sites that are first seen blocked by one method, each within days of the last, are one list.
    const isOfList = started_at - event.renewed_at <= STAGE && started_at - event.started_at <= beforeDays * DAY;
    // Each network may carry out a directive in its own way.
    const isAlike =
      hasSymptom || (event.is_new && event.methods.every(([asn]) => asn !== sample.place.network.probe_asn));
    return (
      isOfList && isAlike && (event.is_new || !isNew(country, onset) || started_at - event.started_at < TOGETHER * 2)
    );
  };
  const events = [...country.events.values()].filter(fits);
  return events.find((event) => event.cause) ?? events[0];
}

/** What ties each member of a case to an event that is declared already: its service or provider, or only its method. */
export function tieOf(country: Country, { kind, scope, members }: Case): 'service' | 'method' | undefined {
  let tie: 'service' | 'method' = 'service';
  for (const member of members) {
    const onset = { kind, cause: scope.cause ?? '', input: scope.input, started_at: firstFailureOf(member) };
    if (kind === 'blocking' && isOnTop(member)) return undefined;
    if (continued(country, member, onset)) continue;
    const event = accompanied(country, member, onset);
    if (!event || !hasMethod(event, member)) return undefined;
    if (!event.cause) tie = 'method';
  }
  return tie;
}

/** Whether the sites of a provider are merely a few of those that an event has taken by the same method. */
export function isPartOfList(country: Country, { kind, scope, members, onset }: Case): boolean {
  const event = scope.cause && accompanied(country, members[0], { kind, cause: '', started_at: onset });
  return !!event && event.cause === '' && hasMethod(event, members[0]) && event.n_blocks > 2 * members.length;
}
