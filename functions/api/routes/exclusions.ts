import { z } from 'zod';
import { listExclusions, SUBJECTS } from '../../queries/exclusions.js';
import { resultsOf, time } from '../fields.js';
import { defineRoute } from '../route.js';

export const exclusions = defineRoute({
  path: '/api/v1/exclusions',
  summary: 'The data that operators have set aside, and why: those in force first, then the latest',
  input: z.object({}),
  reply: resultsOf(
    z.object({
      exclusion_id: z.string(),
      subject: z.enum(SUBJECTS),
      value: z.string().describe('The key, release or network. Empty for a probe, which is never named'),
      probe_cc: z.string().describe('Empty for all countries'),
      since: time.nullable(),
      until: time.nullable(),
      reason: z.string(),
      excluded_at: time,
      withdrawn_at: time.nullable().describe('When it was taken back'),
    }),
  ),
  isLive: true,
  run: async (_, { db }) => ({ results: await listExclusions(db) }),
});
