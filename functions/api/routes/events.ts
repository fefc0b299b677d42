import { z } from 'zod';
import { EVENT_KINDS, EVENT_STATUSES } from '../../../rules/event-kinds.js';
import { countryName } from '../../platform/countries.js';
import type { Event } from '../../queries/events.js';
import { chooseEvents, narrowed } from '../../queries/events-chosen.js';
import { type EventContext, oneWithContext, withContext } from '../../queries/events-context.js';
import { describeMarks } from '../../queries/claims/changes.js';
import { describeEvent, describeEvidence, outsideLinksOf, titleOf } from '../../queries/claims/event.js';
import { causeFields } from '../cause-fields.js';
import { requireEvent } from '../event-filter.js';
import { fields, resultsOf, strings, time } from '../fields.js';
import { eventFilters, filterOf } from '../list-filter.js';
import { metadataSchema, readPage } from '../paging.js';
import { paging, text, toggle } from '../parameters.js';
import { defineRoute } from '../route.js';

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
  n_observers: z.int().describe('Distinct observers of n_own, over all its blocks'),
  share_before: z.number().describe('n_failed_before over n_before'),
  share_during: z.number().describe('n_failed over n_measurements'),
  ...fields(z.int().describe('The sum over its blocks'), 'n_measurements n_failed n_before n_failed_before'),
  n_blocks: z.int(),
  n_intervals: z.int().describe('More than one if it recurs'),
  ...fields(time, 'last_blocked_at last_measured_at'),
  is_unmeasured: z.boolean().describe('Not ended, and not measured in the last week of the data'),
  freed_sites: strings.describe('Those of its sites that work again'),
  freed_at: z.array(time).describe('When each of them did'),
  late_sites: strings.describe('Its sites that were first seen failing at least 12 hours after its onset'),
  late_at: z.array(time).describe('When each was'),
  subjects: strings.describe('Its apps, hostnames or single pages, the best known first, without inferred_sites'),
  inferred_sites: strings.describe('Sites whose own failures show no block. They failed with the others'),
  causes: strings.describe('The address, prefix or AS that is blocked, if its sites are collateral'),
  hosts: strings.describe('Its causes, or else the address or provider that nearly all of its sites share'),
  hosted_sites: strings.describe('Its sites that are there'),
  spared_sites: strings.describe('Other sites at the same address or provider, which went on working'),
  ...causeFields,
  rhythm_asns: z.array(z.int()).describe('The networks whose measurements give the schedule'),
  related: z.array(
    z.object({
      relation: string.describe(
        'abroad: in another country in the same days. older, newer: another method on the same networks',
      ),
      ...fields(string, 'event_id probe_cc'),
      started_at: time,
      sites: strings.describe('Those that the two share'),
      mechanisms: strings,
    }),
  ),
  links: z.array(z.object({ label: string, url: string })).describe('For a shutdown, the same hours elsewhere'),
  inputs: strings.describe('The blocked pages, if it is only of single pages'),
  witnesses_before: strings,
  witnesses_during: strings,
  witnesses_after: strings,
  detected_kind: string.describe('As kind, but suspected for what only a reviewer has made blocking'),
  is_reviewed: z.boolean().describe('Whether a person has marked it'),
  reviewed_at: time.nullable().describe('When'),
  mark: string.describe("The latest reviewer's word: confirmed, false, unsure, or empty"),
  mark_note: string,
  correction: string.describe('What operators have found to be false. A false block is in no other field'),
});

export function described(event: Event & EventContext): z.output<typeof eventSchema> {
  const words = {
    title: titleOf(event),
    sentence: describeEvent(event),
    evidence: describeEvidence(event),
    country: countryName(event.probe_cc),
    correction: describeMarks(event),
    detected_kind: event.detected_kind ?? event.kind,
    is_reviewed: event.mark !== '',
    reviewed_at: event.mark === '' ? null : (event.reviewed_at ?? event.marked_at ?? null),
    links: outsideLinksOf(event),
  };
  const all: z.output<typeof eventSchema> = { ...event, ...words };
  return Object.fromEntries(eventSchema.keyof().options.map((name) => [name, all[name]])) as typeof all;
}

export const events = defineRoute({
  path: '/api/v1/events',
  summary: 'Events, the latest onset first. A range selects those that lasted into it; the default is all time',
  input: eventFilters.extend({
    narrow: toggle
      .default(false)
      .describe(
        'Tell of each event only the part with this target, category or network. It does not change which are listed',
      ),
    ...paging,
  }),
  reply: resultsOf(eventSchema).extend({ metadata: metadataSchema }),
  run: (input, { db, url }) =>
    readPage(input, url, async (window) => {
      const chosen = await chooseEvents(db, { ...(await filterOf(db, input)), ...window });
      const shown = input.narrow ? await narrowed(db, chosen) : chosen.map(({ whole }) => whole);
      return (await withContext(db, shown)).map(described);
    }),
});

export const event = defineRoute({
  path: '/api/v1/events/{event_id}',
  summary: 'One event, by its id or by one under which it was announced',
  input: z.object({ event_id: text }),
  reply: eventSchema,
  run: async ({ event_id }, { db }) => described(await oneWithContext(db, await requireEvent(db, event_id))),
});
