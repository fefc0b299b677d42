import { z } from 'zod';
import { CENSORSHIP_KINDS } from '../../../../rules/event-kinds.js';
import { sql } from '../../../platform/assets.js';
import { type Event, findEvent, listEvents } from '../../../queries/events.js';
import { country, text } from '../../parameters.js';
import { defineRoute, HttpError, siteUrl } from '../../route.js';
import { incidentOf, incidentSchema, SLUG_SEPARATOR } from './incident.js';

/** Explorer presents an incident as OONI's own finding, so only what a person has confirmed is one. */
const isIncident = ({ mark, status, kind }: Event): boolean =>
  mark === 'confirmed' && status !== 'retracted' && CENSORSHIP_KINDS.includes(kind);

export const incidents = defineRoute({
  path: '/api/v1/incidents/search',
  summary: "The blocks and shutdowns that an operator has confirmed, as OONI Explorer's findings, the latest first",
  input: z.object({
    country_code: country.optional(),
    theme: text.optional().describe('social_media, news_media or circumvention'),
  }),
  reply: z.object({ incidents: z.array(incidentSchema) }),
  async run({ country_code, theme }, call) {
    const marked = await call.db.query<{ event_id: string }>(sql('api/explorer/perhaps_confirmed'));
    const filter = { event_ids: marked.map(({ event_id }) => event_id), countries: [country_code ?? []].flat() };
    const events = marked.length > 0 ? await listEvents(call.db, filter) : [];
    const all = events.filter(isIncident).map((event) => incidentOf(event, siteUrl(call)));
    return { incidents: all.filter(({ themes }) => !theme || themes.includes(theme)) };
  },
});

export const incident = defineRoute({
  path: '/api/v1/incidents/show/{incident_id}',
  summary: 'One of those, by its id or its slug',
  input: z.object({ incident_id: text }),
  reply: z.object({ incident: incidentSchema }),
  async run({ incident_id }, call) {
    const event = await findEvent(call.db, incident_id.split(SLUG_SEPARATOR).at(-1) ?? '');
    if (!event || !isIncident(event)) throw new HttpError(404, 'No confirmed event has this id or slug');
    return { incident: incidentOf(event, siteUrl(call)) };
  },
});
