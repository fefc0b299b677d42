import { maxBy } from 'es-toolkit';
import type { Hono } from 'hono';
import { html } from 'hono/html';
import { describeReview } from '../../rules/marks.js';
import { sql } from '../platform/assets.js';
import { setOf } from '../platform/collections.js';
import { countryName } from '../platform/countries.js';
import type { Database } from '../platform/database/database.js';
import { DAY, fromIso, type Seconds } from '../platform/time.js';
import type { Event } from '../queries/events.js';
import { readAnnouncements } from '../queries/events-announced.js';
import { chooseEvents, narrowed } from '../queries/events-chosen.js';
import { withContext } from '../queries/events-context.js';
import { type EventOutline, isSameEvent } from '../queries/events-identity.js';
import { describeMarks } from '../queries/claims/changes.js';
import { describeEvent, describeEvidence, outsideLinksOf, titleOf } from '../queries/claims/event.js';
import { shortList } from '../queries/claims/format.js';
import { FEED_PATH, href } from '../queries/links.js';
import { eventFilters, filterOf, type Filters } from './list-filter.js';
import { CACHE, reportIgnored, parametersOf, type Serve } from './mount.js';
import { type Call, siteUrl } from './route.js';

const ENTRIES = 50;
/** The entries are the most recently changed of this many events, taken by latest onset. */
const CANDIDATE_EVENTS = 1000;
const UNMEASURED_AFTER = 7 * DAY;

interface Entry {
  readonly id: string;
  readonly event: Event;
  readonly updated: Seconds;
}

async function readEntries(db: Database, filters: Filters): Promise<Entry[]> {
  const filter = await filterOf(db, filters);
  const [events, marks, announcements] = await Promise.all([
    chooseEvents(db, { ...filter, limit: CANDIDATE_EVENTS }),
    db.query<EventOutline & { marked_at: string }>('SELECT * EXCEPT (author, private_note) FROM event_marks'),
    readAnnouncements(db, filters.probe_cc.length === 1 ? filters.probe_cc[0] : ''),
  ]);
  const changedAt = (event: Event): Seconds => {
    const marked = marks.filter((mark) => isSameEvent(mark, event)).map(({ marked_at }) => marked_at);
    const times = [event.last_detected_at, event.end_detected_at, event.marked_at, ...marked];
    const lapsed = event.is_unmeasured ? fromIso(event.last_measured_at) + UNMEASURED_AFTER : 0;
    return Math.max(lapsed, ...times.map((time) => (time ? fromIso(time) : 0)));
  };
  const newest = events
    .map((chosen) => ({ ...chosen, changed: changedAt(chosen.part) }))
    .sort((a, b) => b.changed - a.changed)
    .slice(0, ENTRIES);
  const latest = (await withContext(db, await narrowed(db, newest))).map((event) => ({
    event,
    changed: changedAt(event),
  }));
  const rows = await db.query<{ event_id: string; written_at: Seconds }>(sql('api/feed_times'), {
    event_ids: latest.map(({ event }) => event.event_id),
  });
  const written = new Map(rows.map(({ event_id, written_at }) => [event_id, written_at]));
  const taken = new Set(latest.map(({ event }) => event.event_id));
  // Late data can change an event's id, which a feed reader would show as a new entry. So use the id that was
  // announced.
  const idOf = (event: Event): string => {
    if (announcements.some(({ event_id }) => event_id === event.event_id)) return event.event_id;
    const first = announcements.find(({ event_id, told }) => !taken.has(event_id) && isSameEvent(told, event));
    if (first) taken.add(first.event_id);
    return first?.event_id ?? event.event_id;
  };
  return latest.map(({ event, changed }) => ({
    id: idOf(event),
    event,
    updated: Math.max(changed, written.get(event.event_id) ?? 0),
  }));
}

function prefixOf({ mark, status, is_unmeasured, corrections = [] }: Event): string {
  if (mark === 'false') return '[marked false] ';
  const state = is_unmeasured ? 'not measured lately' : status === 'ongoing' ? '' : status;
  return [state, corrections.length > 0 ? 'corrected' : ''].map((word) => word && `[${word}] `).join('');
}

/**
 * The feed's id, which does not depend on the order of the filters. Feed readers store it, so its format must not
 * change.
 */
function nameOf(filters: Filters): string {
  const sorted = Object.entries(filters).map(([name, values]) => [name, setOf([values ?? []].flat())]);
  const query = href('', Object.fromEntries(sorted)).slice(1);
  return query.replace(/^probe_cc=(\w\w)$/, '$1') || 'all';
}

function headingOf({ probe_cc, target, category, probe_asn }: Filters): string {
  const phrases = {
    of: [...target, ...category],
    on: probe_asn.map((asn) => `AS${asn}`),
    in: probe_cc.map(countryName),
  };
  const given = Object.entries(phrases).filter(([, names]) => names.length > 0);
  return ['Internet censorship events', ...given.map(([word, names]) => `${word} ${shortList(names)}`)].join(' ');
}

const instant = (time: Seconds): string => new Date(time * 1000).toISOString();

/**
 * Some feed readers render a summary as HTML whatever its type says, so it is declared as HTML and its text is escaped.
 */
const asHtml = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** The events that changed last, as Atom. The template escapes every value. */
async function atomFeed(call: Call, filters: Filters, ignored: readonly string[]): Promise<string> {
  const site = siteUrl(call);
  const entries = await readEntries(call.db, filters);
  const summaryOf = (event: Event): string =>
    [describeMarks(event), describeEvent(event), describeEvidence(event), describeReview(event)]
      .filter(Boolean)
      .join(' ');
  // prettier-ignore
  const items = entries.map(({ id, event, updated }) => html`
  <entry>
    <id>urn:oonipipe:event:${id}</id>
    <title type="text">${prefixOf(event)}${titleOf(event)}</title>
    <link href="${site}/events/${encodeURIComponent(event.event_id)}"/>${outsideLinksOf(event).map(({ label, url }) => html`
    <link rel="related" title="${label}" href="${url}"/>`)}
    <published>${event.detected_at}</published>
    <updated>${instant(updated)}</updated>
    <summary type="html">${asHtml(summaryOf(event))}</summary>
  </entry>`);
  // prettier-ignore
  const notice = ignored.length > 0 ? html`
  <subtitle type="text">Ignored parameters: ${ignored.join(', ')}</subtitle>` : '';
  // prettier-ignore
  const feed = await html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:oonipipe:feed:${nameOf(filters)}</id>
  <title type="text">${headingOf(filters)}</title>${notice}
  <link rel="self" href="${site}${FEED_PATH}${call.url.search}"/>
  <author><name>oonipipe, from OONI measurements</name></author>
  <updated>${instant(maxBy(entries, ({ updated }) => updated)?.updated ?? 0)}</updated>${items}
</feed>
`;
  // XML cannot represent these characters, even escaped.
  return feed.toString().replace(/(?!\n)[\p{Cc}\ufffe\uffff]/gu, '\ufffd');
}

export function mountFeed(app: Hono, serve: Serve): void {
  app.get(FEED_PATH, async (c) => {
    const [filters, ignored] = [parametersOf(eventFilters, c), reportIgnored(c, eventFilters)];
    const feed = await serve(c, (call) => atomFeed(call, filters, ignored));
    return c.body(feed, 200, { ...CACHE, 'content-type': 'application/atom+xml; charset=utf-8' });
  });
}
