import { siteOf } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { isSettled, readAnnouncements } from '../queries/events-announced.js';
import { type EventFacts, successorOf } from '../queries/events-identity.js';
import type { EpisodeRow } from './candidates.js';
import { groupBy, setOf } from './collections.js';
import { eventOf } from './event.js';
import { groupSpells } from './grouping.js';
import { spellsOf } from './spells.js';

export interface Folded {
  readonly events: number;
  readonly changed: number;
}

async function withCategories(db: Database, events: readonly EventFacts[]): Promise<EventFacts[]> {
  if (events.length === 0) return [];
  const rows = await db.query<{ domain: string; probe_cc: string; category_code: string }>(sql('detection/categories'));
  const listed = groupBy(rows, ({ domain, probe_cc }) => `${probe_cc}/${siteOf(domain)}`);
  return events.map((event) => {
    const entries = event.sites.flatMap((site) =>
      ['ZZ', event.probe_cc].flatMap((cc) => listed.get(`${cc}/${site}`) ?? []),
    );
    return { ...event, categories: setOf(entries.map(({ category_code }) => category_code)) };
  });
}

/** The events that were announced and that the data, all there and all detected, no longer supports. */
async function retractions(db: Database, events: readonly EventFacts[]): Promise<EventFacts[]> {
  const byCountry = groupBy(events, ({ probe_cc }) => probe_cc);
  const retracted: EventFacts[] = [];
  for (const announcement of await readAnnouncements(db)) {
    const { event_id, told } = announcement;
    if (successorOf({ ...told, event_id }, byCountry.get(told.probe_cc) ?? [])) continue;
    if (told.status === 'retracted' || (await isSettled(db, announcement))) {
      retracted.push({ ...told, event_id, status: 'retracted' });
    }
  }
  return retracted;
}

/** Tier 5: folds the episodes of every day into events, and writes what differs in one insert. */
export async function fold(db: Database): Promise<Folded> {
  const row_version = await takeVersion(db);
  const reports = await db.query<EpisodeRow>(sql('detection/episodes'));
  const found = [...groupBy(reports, ({ probe_cc }) => probe_cc).values()].flatMap((own) =>
    groupSpells(spellsOf(own)).map(eventOf),
  );
  const supported = await withCategories(db, found);
  const events = [...supported, ...(await retractions(db, supported))].map((event) => ({
    ...event,
    digest: digestOf(event),
  }));

  const stored = await db.query<{ event_id: string; digest: string }>(sql('detection/stored_events'));
  const digests = new Map(stored.map(({ event_id, digest }) => [event_id, digest]));
  const changed = events.filter(({ event_id, digest }) => digests.get(event_id) !== digest);
  for (const { event_id } of events) digests.delete(event_id);
  const gone = [...digests.keys()].map((event_id) => ({ event_id, is_deleted: 1 }));
  await db.insert(
    'folded_events',
    [...changed, ...gone].map((row) => ({ ...row, row_version })),
  );
  return { events: events.length, changed: changed.length + gone.length };
}
