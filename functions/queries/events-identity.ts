import type { FoldedEventsRow } from '../platform/rows/detection.js';
import { DAY, fromIso, type Seconds } from '../platform/time.js';

/** An event as the data gives it. Times are ISO 8601. */
export type EventFacts = Omit<FoldedEventsRow, 'digest' | 'row_version' | 'is_deleted'>;

/** What is needed to recognise an event after late data has moved it, or merged it with another. */
export type EventOutline = Pick<
  EventFacts,
  'event_id' | 'kind' | 'probe_cc' | 'sites' | 'asns' | 'started_at' | 'last_detected_at' | 'ended_at'
>;

/** Earlier data can show that a block is older than it seemed. It is still the same block. */
const sameAs = (kind: string): string => (kind === 'standing' ? 'blocking' : kind);
const endOf = ({ ended_at }: EventOutline): Seconds => (ended_at === null ? Infinity : fromIso(ended_at));

/** Whether an event is, in whole or in part, what was once described as `earlier`. */
export function isSameEvent(earlier: EventOutline, event: EventOutline): boolean {
  if (earlier.event_id === event.event_id) return true;
  // An event that began after the earlier description was made is a new one, even if the earlier one had not ended.
  const knownUntil = Math.min(endOf(earlier), fromIso(earlier.last_detected_at) + DAY);
  return (
    earlier.probe_cc === event.probe_cc &&
    (sameAs(earlier.kind) === sameAs(event.kind) ||
      (earlier.kind === 'suspected' && sameAs(event.kind) === 'blocking')) &&
    (event.kind === 'shutdown' || event.sites.some((site) => earlier.sites.includes(site))) &&
    (event.asns.some((asn) => earlier.asns.includes(asn)) ||
      Math.abs(fromIso(event.started_at) - fromIso(earlier.started_at)) <= DAY) &&
    fromIso(event.started_at) < knownUntil &&
    fromIso(earlier.started_at) < endOf(event)
  );
}

/** The event that `earlier` has become: itself, or else the one like it with the nearest onset. */
export function successorOf<Event extends EventOutline>(
  earlier: EventOutline,
  events: readonly Event[],
): Event | undefined {
  const distance = (event: Event): number =>
    event.event_id === earlier.event_id ? -1 : Math.abs(fromIso(event.started_at) - fromIso(earlier.started_at));
  return events.filter((event) => isSameEvent(earlier, event)).sort((a, b) => distance(a) - distance(b))[0];
}
