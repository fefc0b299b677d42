import { PAGING_KINDS } from '../../rules/event-kinds.js';
import { html } from 'hono/html';
import { countryName } from '../platform/countries.js';
import { toIso } from '../platform/time.js';
import { type Event, listEvents } from '../queries/events.js';
import { describeEvent, describeEvidence, titleOf } from '../queries/events-sentence.js';
import type { Call } from './route.js';

const ENTRIES = 50;

const updatedAt = (event: Event): string => event.end_detected_at ?? event.last_detected_at;

function prefixOf({ mark, status }: Event): string {
  if (mark === 'false') return '[marked false] ';
  return status === 'ongoing' ? '' : `[${status}] `;
}

/** The latest blocks and shutdowns of a country, or of all, as Atom. The template escapes every value. */
export async function atomFeed({ db, url }: Call, probe_cc: string | undefined): Promise<string> {
  const events = await listEvents(db, {
    countries: probe_cc ? [probe_cc] : [],
    kinds: PAGING_KINDS,
    limit: ENTRIES,
  });
  // prettier-ignore
  const entries = events.map((event) => html`
  <entry>
    <id>urn:oonipipe:event:${event.event_id}</id>
    <title type="text">${prefixOf(event)}${titleOf(event)}</title>
    <link href="${url.origin}/events/${encodeURIComponent(event.event_id)}"/>
    <published>${event.detected_at}</published>
    <updated>${updatedAt(event)}</updated>
    <summary type="text">${describeEvent(event)} ${describeEvidence(event)}</summary>
  </entry>`);
  // prettier-ignore
  const feed = await html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:oonipipe:feed:${probe_cc ?? 'all'}</id>
  <title type="text">Internet censorship events${probe_cc ? ` in ${countryName(probe_cc)}` : ''}</title>
  <link rel="self" href="${url.href}"/>
  <author><name>oonipipe, from OONI measurements</name></author>
  <updated>${events.map(updatedAt).sort().at(-1) ?? toIso(0)}</updated>${entries}
</feed>
`;
  // XML has no way at all to write these.
  return feed.toString().replace(/(?!\n)[\p{Cc}\ufffe\uffff]/gu, '\ufffd');
}
