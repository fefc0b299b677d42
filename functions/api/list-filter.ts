// The one filter by which events and blocks are chosen: on the pages, in the feed, in the API and on the command line.
import { z } from 'zod';
import { BLOCK_STATUSES, CENSORSHIP_KINDS, DEFAULT_KINDS, EVENT_KINDS } from '../../rules/event-kinds.js';
import { MARK_CHOICES, storedMark } from '../../rules/marks.js';
import { countryCodeOf } from '../platform/countries.js';
import type { Database } from '../platform/database/database.js';
import { DAY } from '../platform/time.js';
import type { EventFilter } from '../queries/events-filter.js';
import { EVENT_STATES } from '../queries/events-chosen.js';
import type { FILTER_NAMES } from '../queries/links.js';
import { asn, country, many, range, siteName, text } from './parameters.js';
import { BadParameter } from './route.js';
import { resolveSites } from './site-filter.js';

export const KIND_CHOICES = [...EVENT_KINDS, 'censorship', 'all'];

const oneOf = (words: readonly string[]): z.ZodType<string> => z.string().toLowerCase().pipe(z.enum(words));

export const eventFilters = z.object({
  probe_cc: many(text.transform(countryCodeOf).pipe(country)).describe('A code or a name'),
  kind: many(oneOf(KIND_CHOICES)).describe(`${KIND_CHOICES.join(', ')}. Default: ${DEFAULT_KINDS.join(', ')}`),
  status: many(oneOf(Object.keys(EVENT_STATES))).describe(
    'ongoing, ended or retracted. Of the ongoing, active is known to go on, and unmeasured was not measured for a week',
  ),
  mark: many(oneOf(MARK_CHOICES)).describe(
    "A reviewer's word: confirmed, false or unsure; none for what nobody has reviewed",
  ),
  category: many(text.toUpperCase()).describe('A code of the test lists, like NEWS, or NONE for what is in none'),
  target: many(siteName).describe(siteName.description ?? ''),
  probe_asn: many(asn),
  ...range,
} satisfies Record<(typeof FILTER_NAMES)[number], z.ZodType>);

export const blockFilters = eventFilters.extend({
  status: many(oneOf(BLOCK_STATUSES)).describe(BLOCK_STATUSES.join(', ')),
  mechanism: many(text.toLowerCase()),
});

export type Filters = z.output<typeof eventFilters>;

function kindsOf(asked: readonly string[]): readonly string[] {
  if (asked.length === 0) return DEFAULT_KINDS;
  return asked.includes('all') ? [] : asked.flatMap((name) => (name === 'censorship' ? CENSORSHIP_KINDS : name));
}

/** Turns parsed parameters into a query filter: fills in the defaults, and resolves search words to sites. */
export async function filterOf(db: Database, asked: Filters): Promise<EventFilter> {
  const { probe_cc, kind, status, mark, category, target, probe_asn, since, until } = asked;
  if (since !== undefined && until !== undefined && since > until)
    throw new BadParameter('since', 'must not be after until');
  const isOneDay = until !== undefined && until === since && until % DAY === 0;
  return {
    countries: probe_cc,
    kinds: kindsOf(kind),
    statuses: status,
    marks: mark.map(storedMark),
    categories: category,
    targets: await resolveSites(db, target),
    asns: probe_asn,
    from: since,
    to: isOneDay ? until + DAY : until,
  };
}
