import { z } from 'zod';
import { CELL_KEYS, cellSchema, readCells } from '../cells.js';
import { citationOf } from '../citation.js';
import { Conditions } from '../conditions.js';
import { MAX_TARGETS, requireEvent } from '../event-filter.js';
import { facets, filterByCategories, filterByMechanisms } from '../facets.js';
import { resultsOf } from '../fields.js';
import { metadataSchema, readPage } from '../paging.js';
import {
  asn,
  country,
  GRAINS,
  hostname,
  keyOf,
  many,
  paging,
  range,
  rangeFrom,
  siteName,
  text,
  toggle,
} from '../parameters.js';
import { defineRoute } from '../route.js';
import { filterByServices, resolveSites } from '../site-filter.js';

export const cells = defineRoute({
  path: '/api/v1/cells',
  summary:
    'Counts of verdicts by target, network, category, mechanism and period, each cell with a verdict and a witness. The default range is 7 days',
  input: z.object({
    group_by: many(z.enum(CELL_KEYS)).describe('Default: target, probe_cc and probe_asn'),
    time_grain: keyOf({ ...GRAINS, all: '' }).default('hour'),
    probe_cc: many(country),
    probe_asn: many(asn),
    target: many(hostname),
    site: siteName.optional(),
    event_id: text.optional().describe(`Any target of this event, up to ${MAX_TARGETS}`),
    ...facets,
    order_by: z.enum(['key', 'n_blocked', 'n_measurements']).default('key').describe('Counts sort largest first'),
    witness: toggle.default(true).describe('Without witnesses a wide range is answered several times faster'),
    ...range,
    ...paging,
  }),
  reply: resultsOf(cellSchema).extend({ metadata: metadataSchema, citation: z.string() }),
  async run(input, { db, now, url }) {
    const { group_by, probe_cc, probe_asn, target, site, event_id } = input;
    const period = rangeFrom(input, { now: now(), days: 7 });
    const eventTargets = event_id ? (await requireEvent(db, event_id)).targets.slice(0, MAX_TARGETS) : [];
    const isByTarget = target.length + eventTargets.length > 0 || site !== undefined;
    const where = new Conditions()
      .during(period)
      .equal({ probe_cc, probe_asn, target })
      .equal({ target: eventTargets });
    filterByMechanisms(filterByServices(where, await resolveSites(db, site)), input.mechanism);
    const categories =
      input.category.length > 0 || group_by.includes('category')
        ? await filterByCategories(db, where, { countries: probe_cc, categories: input.category })
        : undefined;
    const keys = group_by.length > 0 ? [...new Set(group_by)] : CELL_KEYS.slice(0, 3);
    const query = {
      where,
      keys,
      grain: input.time_grain,
      orderBy: input.order_by,
      witness: input.witness,
      isByTarget,
      categories,
    };
    const { metadata, results } = await readPage(input, url, (window) => readCells(db, { ...query, ...window }));
    return {
      metadata,
      citation: await citationOf(db, period, results),
      results: results.map(({ rule_sets, snapshots, weekdays, ...cell }) => cell),
    };
  },
});
