import { z } from 'zod';
import { readWhy } from '../../queries/why.js';
import { whySchema } from '../../queries/why-reply.js';
import { country, range, siteName } from '../parameters.js';
import { defineRoute } from '../route.js';
import { resolveSites } from '../site-filter.js';

export const why = defineRoute({
  path: '/api/v1/why',
  summary: 'What detection made of a site at some time, and why it did or did not alert, as `oonipipe why` gives it',
  input: z.object({
    probe_cc: country,
    site: siteName,
    at: range.since.describe('It stands for its hour, and a date or a midnight for its day. Default: now'),
  }),
  reply: whySchema,
  run: async ({ probe_cc, site, at }, { db, now }) =>
    readWhy(db, { probe_cc, sites: await resolveSites(db, site), at: at ?? now() }),
});
