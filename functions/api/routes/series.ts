import { z } from 'zod';
import { DAY, fromIso, toIso } from '../../platform/time.js';
import { href } from '../../queries/links.js';
import { cellSchema } from '../cells.js';
import { type Chart, readChart, type Row, STEPS } from '../chart-rows.js';
import { citationOf } from '../citation.js';
import { MAX_TARGETS, requireEvent } from '../event-filter.js';
import { facets } from '../facets.js';
import { resultsOf, strings, time } from '../fields.js';
import { stateOf, STATES } from '../observers.js';
import { asn, country, hostname, keyOf, range, rangeFrom, siteName, text, toggle } from '../parameters.js';
import { defineRoute, siteUrl } from '../route.js';
import { resolveSites } from '../site-filter.js';

const MAX_ROWS = 100;

const input = z.object({
  by: z.enum(['target', 'probe_cc', 'probe_asn']).default('target').describe('What each row of the chart is'),
  time_grain: keyOf(STEPS).default('day').describe('Weeks begin on Sunday. The first and last are cut to the range'),
  top: z.coerce.number().int().min(1).max(MAX_ROWS).default(30).describe('How many rows: the most affected'),
  probe_cc: country.optional(),
  probe_asn: asn.optional(),
  target: hostname.optional(),
  site: siteName.optional(),
  category: facets.category,
  event_id: text.optional().describe(`Any target of this event, up to ${MAX_TARGETS}`),
  witness: toggle.default(true).describe('Without witnesses a wide range is answered several times faster'),
  ...range,
});
type Input = z.output<typeof input>;

const pointSchema = z.object({
  event_id: z.string().optional(),
  site: z.string().optional(),
  ...cellSchema.pick({ target: true, probe_cc: true, probe_asn: true, probe_as_org_name: true }).shape,
  since: time,
  until: time,
  state: z.enum(STATES).describe('The verdict by observers, without what detection explained otherwise'),
  n_blocks: z.int().describe('Blocks that were in place in it. With any, the state is at least partly'),
  measured_days: z.array(time).optional().describe('Of a week: the start of each day with measurements'),
  is_explained: z.boolean().describe('Most of its failures are explained otherwise, however few they are'),
  explained_by: strings.describe('Kinds of event, or marked_false'),
  n_observers: z.int(),
  n_observers_blocked: z
    .int()
    .describe('Those that found it blocked at least half the time, with no other explanation'),
  ...cellSchema.pick({ n_measurements: true, n_conclusive: true, n_blocked: true, n_down: true, n_ok: true }).shape,
  ...cellSchema.pick({ n_blocked_dns: true, n_blocked_tcp: true, n_blocked_tls: true, n_blocked_http: true }).shape,
  n_slow: z.int().describe('Of n_ok, those that were far slower than the others of their session'),
  commonest_failure: cellSchema.shape.commonest_failure,
  witness: cellSchema.shape.example,
  url: z.string().describe('The page that lists its measurements'),
});

function pointOf(
  row: Row,
  { input, event }: Pick<Chart, 'event'> & { input: Input },
  origin: string,
): z.output<typeof pointSchema> {
  const { cell, seen, span, n_blocks } = row;
  const { target = input.target, probe_cc = input.probe_cc, probe_asn = input.probe_asn, ts = '' } = cell;
  const filter = { event_id: event?.event_id, site: input.site, target, probe_cc, probe_asn };
  const [since, until] = [toIso(span.from), toIso(span.to)];
  const url = href(`${origin}/measurements`, { ...filter, category: input.category, since, until });
  const point = {
    ...cell,
    ...seen,
    ...filter,
    since,
    until,
    state: stateOf(row),
    n_blocks,
    measured_days: cell.weekdays?.map((day) => toIso(fromIso(ts) + day * DAY)),
    is_explained: seen.explained_share > seen.blocked_share,
    n_slow: Math.min(seen.n_slow, cell.n_ok),
    witness: cell.example,
    url,
  };
  const given = pointSchema.keyof().options.filter((name) => point[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, point[name]])) as z.output<typeof pointSchema>;
}

export const series = defineRoute({
  path: '/api/v1/series',
  summary:
    'A chart: the most affected targets, countries or networks over time, with counts and a verdict by observers. The default range is 7 days',
  input,
  reply: resultsOf(pointSchema).extend({
    totals: z.array(pointSchema).describe('Each row over the whole range, the most affected first'),
    n_rows: z.int().describe('How many rows there would be without top'),
    citation: z.string(),
  }),
  async run(input, call) {
    const { db, now } = call;
    const event = input.event_id ? await requireEvent(db, input.event_id) : undefined;
    const period = rangeFrom(input, { now: now(), days: 7 });
    const chart = { ...input, event, period, sites: await resolveSites(db, input.site) };
    const { totals, points, n_rows } = await readChart(db, chart);
    const described = (row: Row): z.output<typeof pointSchema> => pointOf(row, { input, event }, siteUrl(call));
    return {
      citation: await citationOf(
        db,
        period,
        totals.map(({ cell }) => cell),
      ),
      n_rows,
      totals: totals.map(described),
      results: points.map(described),
    };
  },
});
