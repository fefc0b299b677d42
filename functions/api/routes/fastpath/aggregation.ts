import { z } from 'zod';
import { sql } from '../../../platform/assets.js';
import { DAY } from '../../../platform/time.js';
import { facets, filterByMechanisms } from '../../facets.js';
import { GRAINS, keyOf, MAX_GROUPS, range, rangeFrom, withinLimit } from '../../parameters.js';
import { defineRoute } from '../../route.js';
import { rowsToCount } from './counted.js';
import { BLOCKING_TYPE, filters, Selection, verdictsOf } from './source.js';

const DEFAULT_DAYS = 180;
/** With `time_grain=auto`, a range up to this long is cut into hours. */
const HOURLY_DAYS = 7;

const axis = z.enum([
  'measurement_start_day',
  'probe_cc',
  'probe_asn',
  'domain',
  'input',
  'test_name',
  'category_code',
  'blocking_type',
  'mechanism',
]);

/** The start of each period: a time for hours, and a date for the others. */
const PERIODS = {
  hour: GRAINS.hour,
  day: 'toDate(measurement_start_time)',
  week: 'toStartOfWeek(measurement_start_time)',
  month: 'toStartOfMonth(measurement_start_time)',
  year: 'toStartOfYear(measurement_start_time)',
};

const counts = z.object({
  anomaly_count: z.int().describe('Those that are not confirmed'),
  confirmed_count: z.int(),
  failure_count: z.int(),
  ok_count: z.int().describe('With those of tests that are not judged'),
  measurement_count: z.int(),
  ...Object.fromEntries(axis.options.map((name) => [name, z.string().optional()])),
  probe_asn: z.int().optional(),
});

export const aggregation = defineRoute({
  path: '/api/v1/aggregation',
  summary: "Counts of measurements by outcome, on up to two axes, as in OONI's API. The default range is 180 days",
  input: z.object({
    ...filters,
    mechanism: facets.mechanism,
    ...range,
    axis_x: axis.optional(),
    axis_y: axis.optional(),
    time_grain: keyOf({ ...PERIODS, auto: '' })
      .default('auto')
      .describe('auto: hours for up to 7 days, else days'),
  }),
  reply: z.object({
    v: z.literal(0),
    dimension_count: z.int(),
    db_stats: z.object({
      row_count: z.int().describe('The measurements that were counted'),
      total_row_count: z.int().describe('The same'),
      bytes: z.int().describe('Always -1'),
      elapsed_seconds: z.number(),
    }),
    result: z.union([z.array(counts), counts]).describe('One object if there is no axis'),
  }),
  async run(asked, { db, now }) {
    const started = performance.now();
    const within = rangeFrom(asked, { now: now(), days: DEFAULT_DAYS });
    const automatic = within.to - within.from <= HOURLY_DAYS * DAY ? 'hour' : 'day';
    const grain = asked.time_grain === 'auto' ? automatic : asked.time_grain;
    const computed: Partial<Record<z.output<typeof axis>, string>> = {
      measurement_start_day: PERIODS[grain],
      blocking_type: BLOCKING_TYPE,
    };
    const axes = [...new Set([asked.axis_x ?? [], asked.axis_y ?? []].flat())];
    const selection = new Selection().filter(asked);
    selection.stored.during(within);
    filterByMechanisms(selection.whole, asked.mechanism);
    if (axes.includes('category_code')) {
      selection.hasCategory = true;
      selection.whole.add("category_code != ''");
    }
    const given = Object.entries(asked).flatMap(([name, value]) => ([value ?? []].flat().length > 0 ? name : []));
    const byHour = grain === 'hour' && axes.includes('measurement_start_day');
    const statement = sql('api/fastpath/counts', {
      ...(await rowsToCount(db, selection, { within, named: [...given, ...axes], byHour, asns: asked.probe_asn })),
      anomaly: verdictsOf('anomaly'),
      confirmed: verdictsOf('confirmed'),
      failure: verdictsOf('failure'),
      keys: axes.map((name) => `, ${computed[name] ?? name} AS ${name}`).join(''),
      grouping: axes.length > 0 ? `GROUP BY ${axes.join(', ')} ORDER BY ${axes.join(', ')}` : '',
    });
    const params = { ...selection.stored.params, limit: MAX_GROUPS + 1 };
    const rows = withinLimit(await db.query<z.output<typeof counts>>(statement, params));
    const row_count = rows.reduce((sum, { measurement_count }) => sum + measurement_count, 0);
    const elapsed_seconds = (performance.now() - started) / 1000;
    return {
      v: 0 as const,
      dimension_count: axes.length,
      db_stats: { row_count, bytes: -1, total_row_count: row_count, elapsed_seconds },
      result: axes.length === 0 && rows[0] ? rows[0] : rows,
    };
  },
});
