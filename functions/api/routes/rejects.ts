import { z } from 'zod';
import { sql } from '../../platform/assets.js';
import { ALL_TIME } from '../../platform/time.js';
import { resultsOf } from '../fields.js';
import { metadataSchema, readPage } from '../paging.js';
import { many, paging, range, text } from '../parameters.js';
import { defineRoute } from '../route.js';

const entrySchema = z.object({
  file: z.string().describe('Its name, without the path'),
  member: z.string().describe('Of a postcan or can'),
  line: z.int(),
  cause: z.string(),
  detail: z.string().describe('The cause as a sentence'),
});

export const rejects = defineRoute({
  path: '/api/v1/status/rejects',
  summary: 'Every entry that was rejected in a range of arrival, the latest first. The default is all time',
  input: z.object({ cause: many(text), ...range, ...paging }),
  reply: resultsOf(entrySchema).extend({
    metadata: metadataSchema,
    causes: z.record(z.string(), z.int()).describe('How many of each cause the range has'),
  }),
  isLive: true,
  async run(input, { db, url }) {
    const params = { from: input.since ?? ALL_TIME.from, to: input.until ?? ALL_TIME.to, causes: input.cause };
    const [page, causes] = await Promise.all([
      readPage(input, url, (window) =>
        db.query<z.output<typeof entrySchema>>(sql('api/rejected_entries'), { ...params, ...window }),
      ),
      db.query<{ cause: string; n: number }>(sql('api/rejects'), params),
    ]);
    return { ...page, causes: Object.fromEntries(causes.map(({ cause, n }) => [cause, n])) };
  },
});
