import { z } from 'zod';
import { CANDIDATE_KINDS } from '../../../rules/candidates.js';
import { toIso } from '../../platform/time.js';
import { CANDIDATE_DAYS, listCandidates } from '../../queries/candidates.js';
import { resultsOf, strings, time } from '../fields.js';
import { periodOf } from '../latest-days.js';
import { metadataSchema, readPage } from '../paging.js';
import { country, many, paging, range, toggle } from '../parameters.js';
import { defineRoute } from '../route.js';

const string = z.string();

export const candidates = defineRoute({
  path: '/api/v1/candidates',
  summary:
    'Likely blockpages and sinkholes with no fingerprint: what many unrelated sites of a country share and their controls do not show. The default is the newest 7 days',
  input: z.object({
    probe_cc: many(country),
    all: toggle
      .default(false)
      .describe('Also those with a label, such as challenges, parking pages and known fingerprints'),
    ...range,
    ...paging,
  }),
  reply: resultsOf(
    z.object({
      probe_cc: string,
      kind: z.enum(CANDIDATE_KINDS),
      value: string.describe("A page's title or SHA-1, a redirect's host, an address, or a certificate's fingerprint"),
      detail: string.describe("A page's status, a redirect's URL, an address's owner, or a certificate's subject"),
      n_sites: z.int().describe('Unrelated sites: the names of one owner count once'),
      n_networks: z.int(),
      n_measurements: z.int(),
      first_seen_at: time,
      last_seen_at: time,
      sites: strings.describe('Up to ten'),
      asns: z.array(z.int()).describe('Up to ten'),
      witnesses: strings.describe('A measurement of each of the first sites'),
      label: string.describe('Why it needs no new fingerprint; empty if it may'),
      row: string.describe('A line of CSV in the format of ooni/blocking-fingerprints, if that can describe it'),
    }),
  ).extend({ metadata: metadataSchema, since: time, until: time }),
  async run(input, call) {
    const period = await periodOf(call, input, CANDIDATE_DAYS);
    const query = { countries: input.probe_cc, range: period, all: input.all };
    const page = await readPage(input, call.url, async ({ limit, offset }) =>
      (await listCandidates(call.db, { ...query, limit: offset + limit })).slice(offset),
    );
    return { ...page, since: toIso(period.from), until: toIso(period.to) };
  },
});
