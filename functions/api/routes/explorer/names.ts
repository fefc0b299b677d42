import { z } from 'zod';
import { sql } from '../../../platform/assets.js';
import { asn, hostname } from '../../parameters.js';
import { defineRoute } from '../../route.js';

export const owner = defineRoute({
  path: '/api/_/asnmeta',
  summary: "The name of a network's present owner",
  input: z.object({ asn }),
  reply: z.object({ org_name: z.string().describe('Unknown if the reference data lacks it') }),
  async run(input, { db }) {
    const [found] = await db.query<{ name: string }>(sql('queries/network_owners'), { asns: [input.asn] });
    return { org_name: found?.name || 'Unknown' };
  },
});

const listingSchema = z.object({
  canonical_domain: z
    .string()
    .describe('With or without www. as the global list has it, else the shorter that is listed'),
  category_code: z.string().describe('MISC if it is in no list'),
});

export const domainMetadata = defineRoute({
  path: '/api/_/domain_metadata',
  summary: 'How the test lists spell and class a domain',
  input: z.object({ domain: hostname }),
  reply: listingSchema,
  async run({ domain }, { db }) {
    const bare = domain.replace(/^www\./, '');
    const [listed] = await db.query<z.output<typeof listingSchema>>(sql('api/explorer/domain'), {
      names: [bare, `www.${bare}`],
    });
    return listed ?? { canonical_domain: domain, category_code: 'MISC' };
  },
});
