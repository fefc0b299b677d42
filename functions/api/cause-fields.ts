import { z } from 'zod';
import { fields, strings } from './fields.js';

const integers = z.array(z.int());

/** The fields that describe how the blocking works, shared by the replies for blocks and for events. */
export const causeFields = {
  n_own: z
    .int()
    .describe('Of n_failed, those by its own method: not in DNS unless it is, and then only through its resolvers'),
  n_own_before: z.int().describe('The same of n_failed_before'),
  n_sessions: z.int().describe('The observers of n_own that sent no probe id. Several may be one person'),
  dns_scope: z
    .string()
    .describe('Whose lookups fail: isp_resolver, other_resolvers or all_resolvers. Empty if not known'),
  ...fields(
    z
      .int()
      .describe(
        "For a block in DNS: its measurements by whether the resolver is in the probe's AS, and those that failed in DNS",
      ),
    'n_isp_resolver n_isp_resolver_failed n_other_resolver n_other_resolver_failed',
  ),
  ...fields(strings, 'forged_addresses blockpage_titles certificate_issuers fingerprints products'),
  rhythm_hours: integers.describe('If it keeps a schedule, the UTC hours in which it is in force'),
  rhythm_days: integers.describe('The same for UTC days of the week; Monday is 1'),
  rhythm_counts: integers.describe('Own failures and measurements within the schedule, then outside it'),
};
