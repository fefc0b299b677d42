import { z } from 'zod';
import { siteSql } from '../../rules/targets.js';
import { VERDICTS } from '../../rules/verdicts.js';
import type { Database } from '../platform/database/database.js';
import type { Conditions } from './conditions.js';
import { filterByBlocks, filterByEvent, PHASES, requireEvent } from './event-filter.js';
import { facets, filterByCategories } from './facets.js';
import { asn, country, hostname, many, siteName, text } from './parameters.js';
import { BadParameter } from './route.js';
import { filterByServices, resolveSites } from './site-filter.js';

/** The filters on tier 2 other than the time range. The routes `analysis` and `extent` share them. */
export const judgmentFilters = z.object({
  probe_cc: country.optional(),
  probe_asn: asn.optional(),
  test_name: text.optional(),
  input: text.optional(),
  domain: hostname.optional(),
  target: many(hostname),
  site: siteName.optional(),
  exact_site: hostname.optional().describe('One site or app, without the others of its service'),
  verdict: many(z.enum(VERDICTS)),
  mechanism: many(text),
  category: facets.category,
  software_version: text.optional(),
  resolver_asn: asn.optional(),
  event_id: text.optional().describe('Any target of this event, in any country'),
  phase: z
    .enum(PHASES)
    .optional()
    .describe('With event_id: only what its blocks count, while they lasted or in the 30 days before'),
  rule_id: text.optional().describe('The top rule of any layer'),
});

export async function filterJudgments(
  db: Database,
  where: Conditions,
  asked: z.output<typeof judgmentFilters>,
): Promise<Conditions> {
  const { probe_cc, probe_asn, test_name, input, domain, target, verdict, mechanism, software_version } = asked;
  const { resolver_asn, site, exact_site, category, event_id, phase, rule_id } = asked;
  if (phase && !event_id) throw new BadParameter('phase', 'needs an event_id');
  where.equal({
    probe_cc,
    probe_asn,
    test_name,
    input,
    domain,
    target,
    verdict,
    mechanism,
    software_version,
    resolver_asn,
  });
  filterByServices(where, await resolveSites(db, site));
  if (exact_site) filterByServices(where, [exact_site]).equal({ [siteSql()]: exact_site });
  if (category.length > 0)
    await filterByCategories(db, where, { countries: [probe_cc ?? []].flat(), categories: category });
  const event = event_id && (await requireEvent(db, event_id));
  if (event) await (phase ? filterByBlocks(db, where, event, phase) : filterByEvent(where, event));
  if (rule_id)
    where.add(
      `has([top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id], ${where.bind(rule_id, 'String')})`,
    );
  return where;
}
