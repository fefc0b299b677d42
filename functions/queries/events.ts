import { sitesOfService } from '../../rules/services.js';
import { sql } from '../platform/assets.js';
import type { Database, Params } from '../platform/database/database.js';
import type { EventDetectorChangepointsRow } from '../platform/rows/detection.js';
import { ALL_TIME, DAY, fromIso, type Seconds } from '../platform/time.js';
import { type AlertEntry, readAlertLog } from './events-alerts.js';
import { readAnnouncements } from './events-announced.js';
import { type EventFacts, type EventOutline, isSameEvent, successorOf } from './events-identity.js';

/** A row of the view `events`. Times are ISO 8601. */
export interface Event extends EventFacts {
  /** `confirmed`, `false`, or empty. */
  readonly mark: string;
  readonly mark_note: string;
  /** It has not ended, and nobody has measured it in the last week of the data. */
  readonly is_unmeasured: boolean;
}

/** A field that is left out, or an empty list, lets all through. */
export interface EventFilter {
  readonly event_ids?: readonly string[];
  readonly countries?: readonly string[];
  readonly kinds?: readonly string[];
  readonly statuses?: readonly string[];
  readonly categories?: readonly string[];
  /** A hostname or an app stands for its whole service, and a part like `signal/chat` for itself. */
  readonly targets?: readonly string[];
  readonly asns?: readonly number[];
  /** Only events that lasted into this range. */
  readonly from?: Seconds;
  readonly to?: Seconds;
  readonly limit?: number;
  readonly offset?: number;
}

const EVERYTHING = {
  ...{ event_ids: [], countries: [], kinds: [], statuses: [], categories: [], targets: [], asns: [] },
  ...{ ...ALL_TIME, limit: 2 ** 32 - 1, offset: 0 },
};

/** The sites, or parts of apps, that some names stand for. */
export function namesFor(targets: readonly string[]): string[] {
  return targets.flatMap((name) => (name.includes('/') ? name : sitesOfService(name)));
}

/** The parameters of the statements that list events and blocks. */
export function paramsOf(filter: EventFilter): Params {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return { ...EVERYTHING, ...Object.fromEntries(given), targets: namesFor(filter.targets ?? []) };
}

/** The latest onset first. */
export function listEvents(db: Database, filter: EventFilter = {}): Promise<Event[]> {
  return db.query(sql('detection/events'), paramsOf(filter));
}

/** An event by its id, or by an id under which it was announced or marked before late data moved or merged it. */
export async function findEvent(db: Database, event_id: string): Promise<Event | undefined> {
  const [event] = await listEvents(db, { event_ids: [event_id] });
  if (event) return event;
  const told = (await readAnnouncements(db, event_id.slice(0, 2)))
    .flatMap(({ history }) => history)
    .findLast((each) => each.event_id === event_id);
  const [earlier = told] = await db.query<EventOutline>(sql('detection/marked'), { event_id });
  if (!earlier) return undefined;
  const events = await listEvents(db, { countries: [earlier.probe_cc] });
  const live = events.filter(({ status }) => status !== 'retracted');
  // In the middle of a rebuild, the last word on it is better than none.
  return (
    successorOf(earlier, live) ??
    successorOf(earlier, events) ??
    (told && { ...told, mark: '', mark_note: '', is_unmeasured: false })
  );
}

export type Changepoint = Omit<EventDetectorChangepointsRow, 'day' | 'row_version' | 'is_deleted'>;

/** The starts and ends in the series of an event, in the order in which they were declared. */
export function changepointsOfEvent(db: Database, event: EventFacts): Promise<Changepoint[]> {
  return db.query(sql('detection/changepoints'), {
    probe_cc: event.probe_cc,
    domains: event.kind === 'shutdown' ? [''] : [...event.targets, ...event.sites],
    asns: event.asns,
    from: fromIso(event.started_at),
    last_change: event.ended_at === null ? ALL_TIME.to : fromIso(event.ended_at),
    to: event.end_detected_at === null ? ALL_TIME.to : fromIso(event.end_detected_at) + DAY,
  });
}

/** Its alerts and the attempts to deliver them, under any id that it has had, oldest first. */
export async function alertsOfEvent(db: Database, event: EventFacts): Promise<AlertEntry[]> {
  const event_ids = (await readAnnouncements(db, event.probe_cc))
    .filter(({ event_id, told }) => event_id === event.event_id || isSameEvent(told, event))
    .map(({ event_id }) => event_id);
  return event_ids.length === 0 ? [] : readAlertLog(db, { event_ids });
}

/** Records an operator's word on an event. An empty mark takes an earlier one back. */
export async function markEvent(
  db: Database,
  event: EventFacts,
  { mark, note }: { mark: string; note: string },
): Promise<void> {
  const { event_id, kind, probe_cc, sites, asns, started_at, last_detected_at, ended_at } = event;
  await db.insert('event_marks', [
    { event_id, mark, note, kind, probe_cc, sites, asns, started_at, last_detected_at, ended_at },
  ]);
}
