import { z } from 'zod';
import { sql } from '../../platform/assets.js';
import { queryOne } from '../../platform/database/database.js';
import { MIDDLEBOX_COLUMNS, type MiddleboxRow, tamperingOf } from '../../queries/explanation-middlebox.js';
import { Conditions } from '../conditions.js';
import { fields, resultsOf, time } from '../fields.js';
import { metadataSchema, readPage } from '../paging.js';
import { asn, country, many, paging, range, text } from '../parameters.js';
import { defineRoute } from '../route.js';

const facts = z.object({
  ...fields(z.string(), 'measurement_uid test_name probe_cc probe_as_org_name'),
  measurement_start_time: time,
  probe_asn: z.int(),
});

export const middleboxes = defineRoute({
  path: '/api/v1/middleboxes',
  summary: 'Measurements of the two middlebox tests, which get no verdict, the latest first. The default is all time',
  input: z.object({
    probe_cc: country.optional(),
    probe_asn: asn.optional(),
    test_name: many(text),
    ...range,
    ...paging,
  }),
  reply: resultsOf(
    facts.extend({
      tampering: z.boolean().nullable().describe('Whether something changed the traffic. Null if it could not tell'),
      details: z.string().describe('What changed, or why it could not tell'),
    }),
  ).extend({ metadata: metadataSchema }),
  async run(input, { db, url, now }) {
    const { probe_cc, probe_asn, test_name } = input;
    const where = new Conditions()
      .within(input, { now: now(), days: 0, hasId: true })
      .equal({ probe_cc, probe_asn, test_name });
    where.add(where.isCounted({ among: 'obs_http_middlebox' }));
    const source = { table: 'obs_http_middlebox', where: String(where) };
    const statement = sql('api/list', {
      ...source,
      columns: [...facts.keyof().options, ...MIDDLEBOX_COLUMNS].join(', '),
      order: 'measurement_start_time DESC, measurement_id DESC',
    });
    const [{ metadata, results }, { n }] = await Promise.all([
      readPage(input, url, (window) =>
        db.query<z.output<typeof facts> & MiddleboxRow>(statement, { ...where.params, ...window }),
      ),
      queryOne<{ n: number }>(db, sql('api/count', source), where.params),
    ]);
    return {
      metadata: { ...metadata, count: n },
      results: results.map((row) => {
        const { seen, details } = tamperingOf(row);
        return { ...facts.parse(row), tampering: seen, details: details.join(' ') };
      }),
    };
  },
});
