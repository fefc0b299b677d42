import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { type Event, type EventFilter, listEvents } from './events.js';
import { paramsOf } from './events-filter.js';

/** A standing block is not new, so it comes after possible new ones. Other kinds are not censorship, and come last. */
const MOST_SEVERE_FIRST = ['shutdown', 'blocking', 'suspected', 'standing'];

/** The events that await a reviewer, the most severe first, and their total number. */
export async function readQueue(
  db: Database,
  { limit = 20, offset = 0, ...filter }: EventFilter,
): Promise<{ n_waiting: number; events: Event[] }> {
  const [{ n_waiting, event_ids } = { n_waiting: 0, event_ids: [] }] = await db.query<{
    n_waiting: number;
    event_ids: string[];
  }>(sql('queries/review_queue', { events: sql('queries/events') }), {
    ...paramsOf({ ...filter, statuses: ['ongoing', 'ended'] }),
    ...{ mildest_first: MOST_SEVERE_FIRST.toReversed(), skipped: offset, wanted: limit },
  });
  const events = event_ids.length > 0 ? await listEvents(db, { event_ids }) : [];
  return { n_waiting, events: events.sort((a, b) => event_ids.indexOf(a.event_id) - event_ids.indexOf(b.event_id)) };
}
