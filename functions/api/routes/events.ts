import { z } from 'zod';
import { EVENT_KINDS, EVENT_STATUSES } from '../../../rules/event-kinds.js';
import { VERDICTS } from '../../../rules/verdicts.js';
import { sql } from '../../platform/assets.js';
import { countryName } from '../../platform/countries.js';
import type { Database } from '../../platform/database/database.js';
import { alertsOfEvent, changepointsOfEvent, type Event, findEvent, listEvents } from '../../queries/events.js';
import type { AlertEntry } from '../../queries/events-alerts.js';
import { describeEvent, describeEvidence, titleOf } from '../../queries/events-sentence.js';
import { Conditions } from '../conditions.js';
import { fields, resultsOf, strings, time } from '../fields.js';
import { metadataSchema, readPage } from '../paging.js';
import { asn, country, hostname, many, paging, range, text } from '../parameters.js';
import { defineRoute, NotFound } from '../route.js';

/** Of an event's targets, as many as fit in a query parameter. */
export const MOST_TARGETS = 2000;

const string = z.string();

const eventSchema = z.object({
  event_id: string,
  kind: string.describe(EVENT_KINDS.join(', ')),
  status: string.describe(EVENT_STATUSES.join(', ')),
  title: string,
  sentence: string,
  evidence: string.describe('How sure, and why'),
  probe_cc: string,
  country: string,
  is_national: z.boolean(),
  targets: strings,
  sites: strings,
  asns: z.array(z.int()),
  layers: strings,
  mechanisms: strings,
  categories: strings,
  started_at: time,
  detected_at: time,
  ended_at: time.nullable(),
  confidence: string,
  n_observers: z.int(),
  share_before: z.number().describe('n_failed_before over n_before'),
  share_during: z.number().describe('n_failed over n_measurements'),
  ...fields(z.int().describe('The sum over its blocks'), 'n_measurements n_failed n_before n_failed_before'),
  n_blocks: z.int(),
  n_intervals: z.int().describe('More than one if it recurs'),
  ...fields(time, 'last_blocked_at last_measured_at'),
  is_unmeasured: z.boolean().describe('Not ended, and not measured in the last week of the data'),
  freed_sites: strings.describe('Those of its sites that work again'),
  inputs: strings.describe('The blocked pages, if it is only of single pages'),
  witnesses_before: strings,
  witnesses_during: strings,
  witnesses_after: strings,
  mark: string.describe("An operator's word: confirmed, false, or empty"),
  mark_note: string,
});

function described(event: Event): z.output<typeof eventSchema> {
  const words = {
    title: titleOf(event),
    sentence: describeEvent(event),
    evidence: describeEvidence(event),
    country: countryName(event.probe_cc),
  };
  const all: z.output<typeof eventSchema> = { ...event, ...words };
  return Object.fromEntries(eventSchema.keyof().options.map((name) => [name, all[name]])) as typeof all;
}

export async function requireEvent(db: Database, event_id: string): Promise<Event> {
  const event = await findEvent(db, event_id);
  if (!event) throw new NotFound('No event has, or was announced under, this id');
  return event;
}

export const events = defineRoute({
  path: '/api/v1/events',
  summary: 'Events, the latest onset first. A range selects those that lasted into it; the default is all time',
  input: z.object({
    probe_cc: many(country),
    kind: many(z.enum(EVENT_KINDS)),
    status: many(z.enum(EVENT_STATUSES)),
    category: many(text.toUpperCase()).describe('A code of the test lists, like NEWS'),
    target: many(hostname).describe('A hostname or an app, which stands for its whole service'),
    probe_asn: many(asn),
    ...range,
    ...paging,
  }),
  reply: resultsOf(eventSchema).extend({ metadata: metadataSchema }),
  run(input, { db, url }) {
    const { probe_cc, kind, status, category, target, probe_asn, since, until } = input;
    const filter = {
      countries: probe_cc,
      kinds: kind,
      statuses: status,
      categories: category,
      targets: target,
      asns: probe_asn,
      from: since,
      to: until,
    };
    return readPage(input, url, async (window) => (await listEvents(db, { ...filter, ...window })).map(described));
  },
});

export const event = defineRoute({
  path: '/api/v1/events/{event_id}',
  summary: 'One event, by its id or by one under which it was announced',
  input: z.object({ event_id: text }),
  reply: eventSchema,
  run: async ({ event_id }, { db }) => described(await requireEvent(db, event_id)),
});

const witnessSchema = z.object({
  phase: z.enum(['before', 'during', 'after']),
  measurement_uid: string,
  measurement_start_time: time,
  target: string,
  probe_asn: z.int(),
  verdict: z.enum(VERDICTS),
  mechanism: string,
});

export const alertSchema = z.object({
  logged_at: time,
  entry: string,
  event_id: string,
  destinations: strings,
  detail: string,
});

/** What an operator typed as the reason for a pause, and what a destination answered, are not for the public. */
export function publicAlert({
  logged_at,
  entry,
  event_id,
  destinations,
  detail,
}: AlertEntry): z.output<typeof alertSchema> {
  return { logged_at, entry, event_id, destinations, detail: entry === 'revised' ? detail : '' };
}

async function witnessesOf(db: Database, found: Event): Promise<z.output<typeof witnessSchema>[]> {
  const phases = new Map(
    witnessSchema.shape.phase.options.flatMap((phase) =>
      found[`witnesses_${phase}`].map((uid) => [uid, phase] as const),
    ),
  );
  if (phases.size === 0) return [];
  const where = new Conditions()
    .equal({ probe_cc: found.probe_cc, target: found.targets.slice(0, MOST_TARGETS) })
    .judged([...phases.keys()]);
  const rows = await db.query<Omit<z.output<typeof witnessSchema>, 'phase'>>(
    sql('api/witnesses', { where: String(where) }),
    where.params,
  );
  return rows.map((row) => ({ phase: phases.get(row.measurement_uid) ?? 'during', ...row }));
}

export const evidence = defineRoute({
  path: '/api/v1/events/{event_id}/evidence',
  summary: "An event's witness measurements, changepoints and alerts. Its timeline is /api/v1/cells with event_id",
  input: z.object({ event_id: text }),
  reply: z.object({
    witnesses: z.array(witnessSchema),
    changepoints: z.array(
      z.object({
        domain: string,
        probe_asn: z.int(),
        block_type: string,
        change_dir: z.int().nullable(),
        changed_at: time,
        ts: time,
        witness: string,
      }),
    ),
    alerts: z.array(alertSchema),
  }),
  async run({ event_id }, { db }) {
    const found = await requireEvent(db, event_id);
    const [witnesses, changes, alerts] = await Promise.all([
      witnessesOf(db, found),
      changepointsOfEvent(db, found),
      alertsOfEvent(db, found),
    ]);
    return {
      witnesses,
      changepoints: changes.map(({ domain, probe_asn, block_type, change_dir, changed_at, ts, witness }) => ({
        domain,
        probe_asn,
        block_type,
        change_dir,
        changed_at,
        ts,
        witness,
      })),
      alerts: alerts.map(publicAlert),
    };
  },
});
