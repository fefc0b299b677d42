import { z } from 'zod';
import { sql } from '../../platform/assets.js';
import { HOUR } from '../../platform/time.js';
import { Conditions } from '../conditions.js';
import { facets, filterByCategories, filterByMechanisms } from '../facets.js';
import { fields, resultsOf, time } from '../fields.js';
import {
  asn,
  country,
  grain,
  GRAINS,
  hostname,
  many,
  MAX_GROUPS,
  range,
  rangeFrom,
  text,
  withinLimit,
} from '../parameters.js';
import { defineRoute } from '../route.js';

/** The ASes of large CDNs and clouds. They host many sites, so an address in one says little about its owner. */
const CLOUD_PROVIDERS = [13335, 209242, 20940, 9002, 16625, 63949, 16509, 14618, 15169, 396982, 54113, 8075, 8068];

function withoutNulls<Row extends object>(row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as Row;
}

const countRow = z.object({
  observation_count: z.int(),
  timestamp: time.optional(),
  ...fields(z.string().optional(), 'failure hostname ip probe_cc test_name measurement_uid category mechanism'),
  ...fields(z.int().optional(), 'probe_asn resolver_asn'),
});

export const observationCounts = defineRoute({
  path: '/api/v1/aggregation/observations',
  summary: 'Counts of observations, in time order and then largest first. Each filter given is also a grouping key',
  input: z.object({
    group_by: many(
      z.enum([
        'failure',
        'timestamp',
        'hostname',
        'ip',
        'probe_cc',
        'probe_asn',
        'resolver_asn',
        'test_name',
        'measurement_uid',
        'category',
        'mechanism',
      ]),
    ).describe('Default: failure'),
    time_grain: grain,
    test_name: many(text),
    hostname: many(hostname),
    ip: many(text),
    probe_cc: many(country),
    probe_asn: many(asn),
    resolver_asn: many(asn),
    measurement_uid: many(text),
    ooni_run_link_id: text.optional(),
    category: facets.category.describe('Of the hostname, by the test lists, like NEWS'),
    mechanism: facets.mechanism.describe('Of the measurement, like tls.reset.sni, or a whole family like dns'),
    ...range,
  }),
  reply: resultsOf(countRow),
  async run({ group_by, time_grain, ooni_run_link_id, since, until, ...filters }, { db, now }) {
    const { measurement_uid, category, mechanism, ...columns } = filters;
    const where = new Conditions()
      .within({ since, until }, { now: now(), days: 30, hasId: measurement_uid.length > 0 })
      .withUids(measurement_uid)
      .equal({ probe_cc: columns.probe_cc });
    const judged = sql('api/mechanisms_of_measurements', { where: String(where) });
    filterByMechanisms(where.equal({ ...columns, ooni_run_link_id }), mechanism);
    if (measurement_uid.length === 0) where.counted();
    const filtered = Object.entries(filters).flatMap(([name, values]) => (values.length > 0 ? name : []));
    const keys = [...new Set([...(group_by.length > 0 ? group_by : ['failure']), ...filtered])];
    if (keys.includes('failure')) where.add('ip IS NOT NULL OR dns_failure IS NOT NULL');
    const wanted = { countries: columns.probe_cc, categories: category, column: "ifNull(hostname, '')" };
    const statement = sql('api/observation_counts', {
      category: keys.includes('category') ? `arrayJoin(${await filterByCategories(db, where, wanted)})` : "''",
      judged: keys.includes('mechanism') ? judged : '',
      timestamp: GRAINS[time_grain],
      keys: keys.join(', '),
      where: String(where),
      first: keys.includes('timestamp') ? 'timestamp,' : '',
    });
    const rows = await db.query<z.output<typeof countRow>>(statement, { ...where.params, limit: MAX_GROUPS + 1 });
    return { results: withinLimit(rows).map(withoutNulls) };
  },
});

const controlRow = z.object({
  ...fields(z.string(), 'hostname ip'),
  ...fields(z.int().optional(), 'port asn'),
  as_org_name: z.string().optional(),
  ...fields(
    z.int(),
    'tcp_success_count tcp_failure_count tls_success_count tls_failure_count dns_success_count dns_nxdomain_count dns_other_failure_count',
  ),
  ...fields(z.boolean(), 'in_dns_answers tls_consistent is_cloud_provider'),
});

export const controlCounts = defineRoute({
  path: '/api/v1/aggregation/observations/ctrl',
  summary: 'What test helpers saw of each address and port of these hostnames. The default range is the last hour',
  input: z.object({ hostname: z.array(hostname).min(1, 'is required').max(100), ...range }),
  reply: resultsOf(controlRow),
  async run({ hostname, since, until }, { db, now }) {
    const end = until ?? Math.ceil(now());
    const where = new Conditions()
      .during(rangeFrom({ since: since ?? Math.max(0, end - HOUR), until }, { now: now(), days: 0 }))
      .equal({ hostname })
      .counted();
    const params = { ...where.params, cloud: CLOUD_PROVIDERS, limit: MAX_GROUPS + 1 };
    const rows = await db.query<z.output<typeof controlRow>>(
      sql('api/control_counts', { where: String(where) }),
      params,
    );
    return { results: withinLimit(rows).map(withoutNulls) };
  },
});
