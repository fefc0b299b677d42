import { z } from 'zod';
import { CENSORSHIP_KINDS, isGoingOn } from '../../../rules/event-kinds.js';
import { isCountedSql } from '../../ledger/set-aside.js';
import { sql } from '../../platform/assets.js';
import { type Seconds, toIso } from '../../platform/time.js';
import { listEvents } from '../../queries/events.js';
import { Conditions } from '../conditions.js';
import { resultsOf, strings, time } from '../fields.js';
import { latestDays } from '../latest-days.js';
import { country, siteName } from '../parameters.js';
import { defineRoute } from '../route.js';
import { ofServices, searchSites, sitesMeant } from '../site-filter.js';

export const extent = defineRoute({
  path: '/api/v1/extent',
  summary: 'The days with judgments among the last 30 that end with the newest. All is null if there is none',
  input: z.object({ probe_cc: country.optional(), site: siteName.optional() }),
  reply: z.object({
    since: time.nullable(),
    until: time.nullable(),
    oldest: time.nullable().describe('The first day with judgments, however long ago'),
  }),
  isLive: true,
  async run({ probe_cc, site }, call) {
    const names = await sitesMeant(call.db, site);
    const filtered = (): Conditions => ofServices(new Conditions().equal({ probe_cc }), names);
    const days = await latestDays(call, 30, filtered());
    if (!days) return { since: null, until: null, oldest: null };
    const firstDay = async (where: Conditions): Promise<string> => {
      const [first] = await call.db.query<{ day: Seconds }>(
        sql('api/oldest_day', { where: String(where) }),
        where.params,
      );
      return toIso(first?.day ?? days.from);
    };
    const [since, oldest] = await Promise.all([firstDay(filtered().during(days)), firstDay(filtered())]);
    return { since, until: toIso(days.to), oldest };
  },
});

const countryRow = z.object({ probe_cc: z.string(), n_measurements: z.int() });

export const countries = defineRoute({
  path: '/api/v1/countries',
  summary:
    'The countries with judgments in the 30 days that end with the newest, and those with an ongoing block or shutdown',
  input: z.object({}),
  reply: resultsOf(
    countryRow.extend({ n_ongoing_events: z.int().describe('Without those marked false, or not measured for a week') }),
  ).extend({ since: time.nullable(), until: time.nullable() }),
  async run(_, call) {
    const days = await latestDays(call, 30);
    const counts = days
      ? await call.db.query<z.output<typeof countryRow>>(sql('api/countries', { is_counted: isCountedSql() }), {
          ...days,
        })
      : [];
    const ongoing = await listEvents(call.db, { statuses: ['ongoing'], kinds: CENSORSHIP_KINDS });
    const codes = [...new Set([...counts, ...ongoing].map(({ probe_cc }) => probe_cc))].sort();
    const results = codes.map((probe_cc) => ({
      probe_cc,
      n_measurements: counts.find((row) => row.probe_cc === probe_cc)?.n_measurements ?? 0,
      n_ongoing_events: ongoing.filter((event) => event.probe_cc === probe_cc && isGoingOn(event)).length,
    }));
    return { results, since: days ? toIso(days.from) : null, until: days ? toIso(days.to) : null };
  },
});

export const sites = defineRoute({
  path: '/api/v1/sites',
  summary:
    'Measured sites and apps that a name may mean, the best match first, then the most measured. An app and its websites are one',
  input: z.object({ q: siteName.default('').describe('Part of a name, or a URL') }),
  reply: resultsOf(
    z.object({
      site: z.string(),
      targets: strings,
      is_meant: z.boolean().describe('A filter with the same text selects it. The others are suggestions'),
    }),
  ),
  run: async ({ q }, { db }) => ({ results: await searchSites(db, q) }),
});
