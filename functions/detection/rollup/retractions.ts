import type { Database } from '../../platform/database/database.js';
import { listEvents } from '../../queries/events.js';
import { isSettled, readAnnouncements } from '../../queries/events-announced.js';
import { type EventFacts, successorOf } from '../../queries/events-identity.js';

export interface Retractions {
  /** Events that were announced, and that the data no longer supports now that it is all loaded and detected. */
  readonly retracted: EventFacts[];
  /** The ids of retracted events that the data supports again under another id. */
  readonly upheld: string[];
}

/** Looks at the announced events of some countries. */
export async function findRetractions(db: Database, countries: readonly string[]): Promise<Retractions> {
  const announcements = (await readAnnouncements(db)).filter(({ told }) => countries.includes(told.probe_cc));
  const found: Retractions = { retracted: [], upheld: [] };
  if (announcements.length === 0) return found;
  const event_ids = announcements.map(({ event_id }) => event_id);
  const stored = new Map((await listEvents(db, { event_ids })).map(({ event_id, status }) => [event_id, status]));
  for (const announcement of announcements) {
    const { event_id } = announcement;
    const told = { ...announcement.told, event_id };
    if ((stored.get(event_id) ?? 'retracted') !== 'retracted') continue;
    const live = await listEvents(db, {
      countries: [told.probe_cc],
      targets: told.sites,
      statuses: ['ongoing', 'ended'],
    });
    if (successorOf(told, live)) found.upheld.push(...(stored.has(event_id) ? [event_id] : []));
    else if (!stored.has(event_id) && (told.status === 'retracted' || (await isSettled(db, announcement)))) {
      found.retracted.push({ ...told, status: 'retracted' });
    }
  }
  return found;
}
