import { isDeepStrictEqual } from 'node:util';
import type { Database } from '../platform/database/database.js';
import { listBlocks } from './blocks.js';
import { type Event, listEvents } from './events.js';
import { successorOf } from './events-identity.js';
import { type LabelResult, scoreAgainstLabels } from './label-scores.js';
import type { EventLabel } from './labels.js';

/** The fields whose change makes it a different event to a reader. Counts grow every hour, so they are left out. */
const COMPARED = [
  'event_id',
  'kind',
  'status',
  'started_at',
  'detected_at',
  'ended_at',
  'targets',
  'asns',
  'layers',
  'confidence',
] as const;

export interface ChangedEvent {
  readonly before: Event;
  readonly after: Event;
  readonly columns: readonly (typeof COMPARED)[number][];
}

export interface EventChanges {
  readonly events_gained: readonly Event[];
  readonly events_changed: readonly ChangedEvent[];
  readonly events_lost: readonly Event[];
  /** How many labels have each result. */
  readonly labels: Readonly<Record<'before' | 'after', Record<LabelResult, number>>>;
}

export interface TriedChanges extends EventChanges {
  /** If the range leaves later days stale: all that will differ from now, once the next run has examined those too. */
  readonly after_next_run?: EventChanges;
}

/** Pairs each event with itself or its successor. Of two that merge, one changes and the other is lost. */
export function compareEvents(before: readonly Event[], after: readonly Event[]): Omit<EventChanges, 'labels'> {
  const [known, unpaired] = [
    new Set(before.map(({ event_id }) => event_id)),
    new Map(after.map((e) => [e.event_id, e])),
  ];
  const [events_changed, events_lost]: [ChangedEvent[], Event[]] = [[], []];
  let renamed = after.filter(({ event_id }) => !known.has(event_id));
  for (const event of before) {
    const successor = unpaired.get(event.event_id) ?? successorOf(event, renamed);
    if (!successor) {
      events_lost.push(event);
      continue;
    }
    if (successor.event_id !== event.event_id) renamed = renamed.filter((each) => each !== successor);
    const columns = COMPARED.filter((name) => !isDeepStrictEqual(event[name], successor[name]));
    if (columns.length > 0) events_changed.push({ before: event, after: successor, columns });
  }
  return { events_gained: renamed, events_changed, events_lost };
}

/** Does some work on a database, and says what it did to the events and to their score against some labels. */
export async function changesBy<Result>(
  db: Database,
  labels: readonly EventLabel[],
  work: () => Promise<Result>,
): Promise<Result & EventChanges> {
  const countries = labels.map(({ probe_cc }) => probe_cc);
  const look = async (): Promise<{ events: Event[]; totals: Record<LabelResult, number> }> => ({
    events: await listEvents(db, { statuses: ['ongoing', 'ended'] }),
    totals: scoreAgainstLabels(labels.length > 0 ? await listBlocks(db, { countries }) : [], labels).totals,
  });
  const [before, result, after] = [await look(), await work(), await look()];
  return {
    ...result,
    ...compareEvents(before.events, after.events),
    labels: { before: before.totals, after: after.totals },
  };
}
