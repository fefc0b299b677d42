import { z } from 'zod';
import { countryName } from '../../../platform/countries.js';
import { monthOf, type Seconds, toIso } from '../../../platform/time.js';
import { fields, time } from '../../fields.js';
import { country } from '../../parameters.js';
import { defineRoute } from '../../route.js';
import { readCountryTotals, readTotals } from '../../totals.js';

const PAST_MONTHS = 24;

const worldSchema = z.object(fields(z.int(), 'network_count country_count measurement_count'));
type World = z.output<typeof worldSchema>;

export const globalOverview = defineRoute({
  path: '/api/_/global_overview',
  summary: 'How many measurements there are of any test and time, and from how many networks and countries',
  input: z.object({}),
  reply: worldSchema,
  async run(_, call) {
    const [world] = await readTotals<World>(call, 'world', { fragments: { period: 'toUInt32(0)' } });
    return worldSchema.parse(world ?? { network_count: 0, country_count: 0, measurement_count: 0 });
  },
});

export const overviewByMonth = defineRoute({
  path: '/api/_/global_overview_by_month',
  summary: 'The same for each of the last 24 months, and for the present one so far',
  input: z.object({}),
  reply: z.object(
    fields(
      z.array(z.object({ date: time, value: z.int() })),
      'networks_by_month countries_by_month measurements_by_month',
    ),
  ),
  async run(_, call) {
    const months = Array.from({ length: PAST_MONTHS + 1 }, (_, index) => monthOf(call.now(), index - PAST_MONTHS).from);
    const rows = await readTotals<World & { start: Seconds }>(call, 'world', {
      from: months[0],
      fragments: { period: 'month_start' },
    });
    const seriesOf = (column: keyof World): { date: string; value: number }[] =>
      months.map((month) => ({ date: toIso(month), value: rows.find(({ start }) => start === month)?.[column] ?? 0 }));
    return {
      networks_by_month: seriesOf('network_count'),
      countries_by_month: seriesOf('country_count'),
      measurements_by_month: seriesOf('measurement_count'),
    };
  },
});

export const countryCounts = defineRoute({
  path: '/api/_/countries',
  summary: 'Every country with measurements of any test and time, by code',
  input: z.object({}),
  reply: z.object({ countries: z.array(z.object({ alpha_2: z.string(), name: z.string(), count: z.int() })) }),
  run: async (_, call) => ({
    countries: (await readCountryTotals(call)).map(({ probe_cc, measurement_count }) => ({
      alpha_2: probe_cc,
      name: countryName(probe_cc),
      count: measurement_count,
    })),
  }),
});

export const countryOverview = defineRoute({
  path: '/api/_/country_overview',
  summary: "A country's measurements and networks of any time, and its first day",
  input: z.object({ probe_cc: country }),
  reply: z.object({
    first_bucket_date: z.iso.date().nullable().describe('Null if it has no measurement'),
    ...fields(z.int(), 'measurement_count network_count'),
  }),
  async run({ probe_cc }, call) {
    const own = (await readCountryTotals(call)).find((row) => row.probe_cc === probe_cc);
    const { measurement_count = 0, network_count = 0 } = own ?? {};
    return { first_bucket_date: own ? toIso(own.first_measured).slice(0, 10) : null, measurement_count, network_count };
  },
});

const networkRow = z.object({ probe_asn: z.int(), cnt: z.int(), org_name: z.string().describe('Empty if unknown') });

export const networks = defineRoute({
  path: '/api/_/networks',
  summary: 'Every network with measurements of any test and time',
  input: z.object({}),
  reply: z.object({ v: z.literal(0), results: z.array(networkRow) }),
  run: async (_, call) => ({ v: 0 as const, results: await readTotals<z.output<typeof networkRow>>(call, 'networks') }),
});

const domainRow = z.object({ domain_name: z.string(), category_code: z.string(), measurement_count: z.int() });

export const domains = defineRoute({
  path: '/api/_/domains',
  summary: 'Every domain of the test lists, with its measurements of any time',
  input: z.object({}),
  reply: z.object({ v: z.literal(0), results: z.array(domainRow) }),
  run: async (_, call) => ({ v: 0 as const, results: await readTotals<z.output<typeof domainRow>>(call, 'domains') }),
});
