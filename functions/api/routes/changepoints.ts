import { z } from 'zod';
import { sql } from '../../platform/assets.js';
import { startOfDay } from '../../platform/time.js';
import { Conditions } from '../conditions.js';
import { fields, resultsOf, time } from '../fields.js';
import { asn, country, hostname, MAX_GROUPS, range, rangeFrom, withinLimit } from '../parameters.js';
import { defineRoute } from '../route.js';

const row = z.object({
  probe_asn: z.int().describe('Zero where the networks of a country are pooled'),
  probe_cc: z.string(),
  domain: z.string(),
  start_time: time.describe('The hour in which the detector fired'),
  changed_at: time.describe('The estimated time of the change itself'),
  ...fields(z.int(), 'count count_isp_resolver count_other_resolver'),
  ...fields(
    z.number().nullable(),
    'dns_isp_blocked dns_other_blocked tcp_blocked tls_blocked http_blocked s_pos s_neg h',
  ),
  block_type: z.string(),
  change_dir: z.enum(['up', 'down']),
  current_state: z.string().describe('ok or blk, before the change'),
  witness: z.string(),
});

export const changepoints = defineRoute({
  path: '/api/v1/detector/changepoints',
  summary: 'Each declared start and end of blocking in a series, oldest first. The default range is 30 days',
  input: z.object({ probe_asn: asn.optional(), probe_cc: country.optional(), domain: hostname.optional(), ...range }),
  reply: resultsOf(row),
  async run({ since, until, ...filters }, { db, now }) {
    const { from, to } = rangeFrom({ since, until }, { now: now(), days: 30 });
    const where = new Conditions().during({ from, to }, 'ts').equal(filters);
    where.add(`day >= ${where.bind(startOfDay(from), 'DateTime')}`);
    const rows = await db.query<z.output<typeof row>>(sql('api/changepoints', { where: String(where) }), {
      ...where.params,
      limit: MAX_GROUPS + 1,
    });
    return { results: withinLimit(rows) };
  },
});
