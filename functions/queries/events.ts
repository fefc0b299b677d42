import { sql } from '../platform/assets.js';
import { type Database, queryColumn } from '../platform/database/database.js';
import type { EventDetectorChangepointsRow } from '../platform/rows/detection.js';
import { ALL_TIME, DAY, fromIso, HOUR, type Seconds } from '../platform/time.js';
import type { Block } from './blocks.js';
import { type AlertEntry, readAlertLog } from './events-alerts.js';
import { readWatched } from './events-announced.js';
import { type EventFilter, paramsOf } from './events-filter.js';
import { type EventFacts, type EventOutline, isSameEvent, successorOf } from './events-identity.js';
import { corrected, type Event } from './events-parts.js';
import type { NewMark } from './marks.js';

export type { Event, EventFilter };

/** The latest onset first. */
export async function listEvents(db: Database, filter: EventFilter = {}): Promise<Event[]> {
  return corrected(db, await db.query(sql('queries/events'), paramsOf(filter)));
}

/**
 * Finds an event by its id, or by one that it had before late data or a new detector moved or merged it. If it is no
 * longer detected, this returns the event that now explains its failures, or else the old one as retracted.
 */
export async function findEvent(db: Database, event_id: string): Promise<Event | undefined> {
  const [event] = await listEvents(db, { event_ids: [event_id] });
  if (event) return event;
  const told = (await readWatched(db, event_id.slice(0, 2)))
    .toSorted((a, b) => Number(a.watch === '') - Number(b.watch === ''))
    .flatMap(({ history }) => history)
    .findLast((each) => each.event_id === event_id);
  const [json] = await queryColumn<string>(db, sql('queries/former_event'), { event_id });
  const former = json === undefined ? undefined : (JSON.parse(json) as EventFacts);
  const [earlier = told ?? former] = await db.query<EventOutline>(sql('queries/marked'), { event_id });
  if (!earlier) return undefined;
  const events = await listEvents(db, { countries: [earlier.probe_cc] });
  const live = events.filter(({ status }) => status !== 'retracted');
  // During a rebuild, fall back to its last known description.
  const last = told ?? (former && { ...former, status: 'retracted' });
  return (
    successorOf(earlier, live) ??
    successorOf(earlier, events) ??
    live.find((each) => !told && isSameEvent({ ...earlier, kind: each.kind }, each)) ??
    (last && { ...last, mark: '', mark_note: '', is_unmeasured: false })
  );
}

export type Changepoint = Omit<EventDetectorChangepointsRow, 'day' | 'row_version' | 'is_deleted'>;

/** The starts and ends in the series of an event, in the order in which they were declared. */
export function changepointsOfEvent(db: Database, event: EventFacts): Promise<Changepoint[]> {
  return db.query(sql('queries/changepoints'), {
    probe_cc: event.probe_cc,
    domains: event.kind === 'shutdown' ? [''] : [...event.targets, ...event.sites],
    asns: event.asns,
    from: fromIso(event.started_at),
    last_change: event.ended_at === null ? ALL_TIME.to : fromIso(event.ended_at),
    to: event.end_detected_at === null ? ALL_TIME.to : fromIso(event.end_detected_at) + DAY,
  });
}

/** When an interval of a block was declared. The block itself keeps that only for its first and its latest. */
export async function declarationOf(db: Database, block: Block, start: string): Promise<Seconds> {
  if (start === block.started_at) return fromIso(block.detected_at);
  const rises = await db.query<Changepoint>(sql('queries/changepoints'), {
    ...{ probe_cc: block.probe_cc, domains: [block.target], asns: [block.probe_asn] },
    ...{ from: fromIso(start), last_change: fromIso(start), to: ALL_TIME.to },
  });
  const rise = rises.find(({ change_dir }) => change_dir === 1);
  return rise ? fromIso(rise.ts) + HOUR : fromIso(block.last_detected_at);
}

/** Its alerts and the attempts to deliver them, under any id that it has had, oldest first. */
export async function alertsOfEvent(db: Database, event: EventFacts): Promise<AlertEntry[]> {
  const event_ids = (await readWatched(db, event.probe_cc))
    .filter(({ event_id, told }) => event_id === event.event_id || isSameEvent(told, event))
    .map(({ event_id }) => event_id);
  return event_ids.length === 0 ? [] : readAlertLog(db, { event_ids });
}

/** Adds a reviewer's mark to the history of an event. */
export async function markEvent(
  db: Database,
  event: EventOutline & Pick<Event, 'detected_kind'>,
  mark: NewMark,
): Promise<void> {
  const { event_id, probe_cc, sites, asns, started_at, last_detected_at, ended_at } = event;
  const kind = event.detected_kind ?? event.kind;
  await db.insert('event_marks', [
    { ...mark, event_id, kind, probe_cc, sites, asns, started_at, last_detected_at, ended_at },
  ]);
}
