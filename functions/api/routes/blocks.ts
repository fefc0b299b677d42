import { z } from 'zod';
import { BLOCK_STATUSES, EVENT_KINDS } from '../../../rules/event-kinds.js';
import { type Block, listBlocks } from '../../queries/blocks.js';
import { findEvent } from '../../queries/events.js';
import { href } from '../../queries/links.js';
import { causeFields } from '../cause-fields.js';
import { fields, resultsOf, strings, time } from '../fields.js';
import { blockFilters, filterOf } from '../list-filter.js';
import { metadataSchema, readPage } from '../paging.js';
import { paging, text } from '../parameters.js';
import { defineRoute, siteUrl } from '../route.js';

const string = z.string();

export const blockSchema = z.object({
  ...fields(string, 'block_id event_id'),
  kind: string.describe(EVENT_KINDS.join(', ')),
  status: z.enum(BLOCK_STATUSES).describe('unmeasured: not ended, and not measured in the last week of the data'),
  probe_cc: string,
  probe_asn: z.int(),
  ...fields(string, 'target site service'),
  input: string.describe('The URL if only that page is blocked, else empty'),
  categories: strings,
  started_at: time,
  has_onset: z.boolean().describe('False if it was blocked when first seen'),
  ended_at: time.nullable().describe('Null until access is seen again'),
  ...fields(z.array(time), 'interval_starts interval_ends'),
  ...fields(time, 'detected_at last_detected_at last_blocked_at last_measured_at'),
  end_detected_at: time.nullable(),
  mechanism: string,
  layers: strings,
  n_measurements: z.int().describe('Judgments from started_at to ended_at'),
  n_blocked: z.int().describe('Of those, the ones that are blocked, likely_blocked or impaired'),
  n_failed: z.int().describe('As n_blocked; but the slow ones if it is throttled, and the refused ones in a refusal'),
  n_observers: z.int().describe('Distinct observers of those failures'),
  ...fields(z.int().describe('In the 30 days before started_at'), 'n_before n_failed_before'),
  n_own_observers: z.int().describe('Distinct observers of n_own'),
  is_inferred: z
    .boolean()
    .describe("Its site's own failures show no block. It failed with the other sites of its event"),
  cause: string.describe('The address, prefix or AS that is blocked, if the target is collateral'),
  address: string.describe('Where witness_during tried the target, unless it failed in DNS'),
  provider: string.describe('The AS of that address, or else its prefix'),
  resolvers: z.array(z.int()).describe('For a block in DNS, the ASes of the resolvers that show it. Empty for all'),
  is_in_dns: z.boolean().describe('Whether failures in DNS are its own'),
  ...causeFields,
  ...fields(string, 'witness_before witness_during witness_after'),
  mark: string.describe("A reviewer's word on it, or else on its event: confirmed, false, unsure, or empty"),
  mark_note: string,
  marked_at: time.nullable().describe('When a mark of its own was last made or taken back'),
  detected_kind: string.describe('As kind, but suspected for what only a reviewer has made blocking'),
});

function pageOf({ event_id, probe_cc, probe_asn, target, input, started_at, ended_at }: Block): string {
  if (target === '') return `/events/${encodeURIComponent(event_id)}`;
  return href('/measurements', { probe_cc, probe_asn, target, input, since: started_at, until: ended_at });
}

export const blocks = defineRoute({
  path: '/api/v1/blocks',
  summary:
    'Blocks: one target on one network each, the latest onset first. A range selects those that overlap it; the default is all time',
  input: blockFilters.extend({
    event_id: text.optional().describe('Its id, or one under which it was announced'),
    ...paging,
  }),
  reply: resultsOf(
    blockSchema.extend({
      url: string.describe('The page that lists its measurements; for a shutdown, that of its event'),
    }),
  ).extend({ metadata: metadataSchema }),
  async run(input, call) {
    const { db, url } = call;
    const { event_id } = input;
    const filter = {
      ...(await filterOf(db, input)),
      mechanisms: input.mechanism,
      // An event that is named is shown whatever its kind.
      ...(event_id && { event_ids: [(await findEvent(db, event_id))?.event_id ?? event_id] }),
      ...(event_id && input.kind.length === 0 && { kinds: [] }),
    };
    const { metadata, results } = await readPage(input, url, (window) => listBlocks(db, { ...filter, ...window }));
    return { metadata, results: results.map((block) => ({ ...block, url: siteUrl(call) + pageOf(block) })) };
  },
});
