import { sql } from '../platform/assets.js';
import { type Database, queryOne, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { fromIso, type Seconds } from '../platform/time.js';
import { listEvents } from '../queries/events.js';
import { isSettled, readAnnouncements } from '../queries/events-announced.js';
import { type EventFacts, successorOf } from '../queries/events-identity.js';
import type { EpisodeRow } from './candidates.js';
import { withCategories } from './categories.js';
import { groupBy } from './collections.js';
import { eventOf } from './event.js';
import { foldWork } from './fold-progress.js';
import { distinctSpells, groupSpells } from './grouping.js';
import { type Spell, spellsOf } from './spells.js';

export interface Folded {
  readonly events: number;
  readonly changed: number;
}

const isOverBy = ({ end_detected_at }: EventFacts, horizon: Seconds): boolean =>
  end_detected_at !== null && fromIso(end_detected_at) < horizon;

/** The events that were announced and that the data, all there and all detected, no longer supports. */
async function retractions(db: Database, events: readonly EventFacts[], horizon: Seconds): Promise<EventFacts[]> {
  const byCountry = groupBy(events, ({ probe_cc }) => probe_cc);
  const retracted: EventFacts[] = [];
  for (const announcement of await readAnnouncements(db)) {
    const told = { ...announcement.told, event_id: announcement.event_id };
    if (isOverBy(told, horizon) || successorOf(told, byCountry.get(told.probe_cc) ?? [])) continue;
    if (told.status !== 'retracted') {
      const stored = await listEvents(db, { countries: [told.probe_cc], statuses: ['ended'] });
      if (
        successorOf(
          told,
          stored.filter((event) => isOverBy(event, horizon)),
        )
      )
        continue;
      if (!(await isSettled(db, announcement))) continue;
    }
    retracted.push({ ...told, status: 'retracted' });
  }
  return retracted;
}

interface StoredEvent extends Pick<EventFacts, 'event_id' | 'probe_cc' | 'sites'> {
  readonly digest: string;
  readonly detected: Seconds;
}

/** The events that were not over by the horizon, just as a fold of all history would give them. */
async function eventsSince(db: Database, horizon: Seconds, stored: readonly StoredEvent[]): Promise<EventFacts[]> {
  const oldest = new Map<string, Seconds>();
  for (const { probe_cc, sites, detected } of stored) {
    for (const key of (sites.length > 0 ? sites : ['']).map((site) => `${probe_cc}/${site}`)) {
      oldest.set(key, Math.min(detected, oldest.get(key) ?? Infinity));
    }
  }
  // The other spells belong to events that are over, and of which only some sites were read.
  const matters = ({ probe_cc, site, detected_at, end_detected_at }: Spell): boolean =>
    (end_detected_at ?? Infinity) >= horizon || detected_at >= (oldest.get(`${probe_cc}/${site}`) ?? Infinity);
  const reports = await db.query<EpisodeRow>(sql('detection/episodes'), { horizon });
  return [...groupBy(reports, ({ probe_cc }) => probe_cc).values()]
    .flatMap((own) => groupSpells(distinctSpells(spellsOf(own)).filter(matters)).map(eventOf))
    .filter((event) => !isOverBy(event, horizon));
}

async function countEvents(db: Database): Promise<number> {
  return (await queryOne<{ events: number }>(db, sql('detection/count_events'))).events;
}

/** Tier 5: folds the episodes of every day into events, and writes what differs in one insert. */
export async function fold(db: Database): Promise<Folded> {
  const row_version = await takeVersion(db);
  const known = await countEvents(db);
  const work = await foldWork(db, known > 0);
  if (!work) return { events: known, changed: 0 };
  const { horizon } = work;
  const stored = await db.query<StoredEvent>(sql('detection/stored_events'), { horizon });
  const supported = await withCategories(db, await eventsSince(db, horizon, stored));
  const events = [...supported, ...(await retractions(db, supported, horizon))].map((event) => ({
    ...event,
    digest: digestOf(event),
  }));

  const digests = new Map(stored.map(({ event_id, digest }) => [event_id, digest]));
  const changed = events.filter(({ event_id, digest }) => digests.get(event_id) !== digest);
  for (const { event_id } of events) digests.delete(event_id);
  const gone = [...digests.keys()].map((event_id) => ({ event_id, is_deleted: 1 }));
  await db.insert(
    'folded_events',
    [...changed, ...gone].map((row) => ({ ...row, row_version })),
  );
  await work.record(row_version);
  return { events: await countEvents(db), changed: changed.length + gone.length };
}
