import { z } from 'zod';
import { serviceOf } from '../../../rules/services.js';
import { setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, fromIso, HOUR, type TimeRange, toIso } from '../../platform/time.js';
import type { Event } from '../../queries/events.js';
import { href } from '../../queries/links.js';
import { readBlockCounter } from '../block-intervals.js';
import { type Cell, cellSchema, type ReadCell, readCells } from '../cells.js';
import { citationOf } from '../citation.js';
import { Conditions } from '../conditions.js';
import { MAX_TARGETS, filterByEvent, requireEvent } from '../event-filter.js';
import { facets, filterByCategories } from '../facets.js';
import { resultsOf, strings, time } from '../fields.js';
import {
  bySeverity,
  type Counted,
  type Defect,
  NO_OBSERVERS,
  readDefects,
  readObservers,
  stateOf,
  STATES,
} from '../observers.js';
import {
  asn,
  country,
  hostname,
  keyOf,
  MAX_GROUPS,
  range,
  rangeFrom,
  siteName,
  text,
  toggle,
  withinLimit,
} from '../parameters.js';
import { defineRoute, siteUrl } from '../route.js';
import { filterByServices, resolveSites } from '../site-filter.js';

const STEPS = { hour: HOUR, six_hours: 6 * HOUR, day: DAY, week: 7 * DAY };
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

interface Scope {
  readonly input: Input;
  readonly period: TimeRange;
  readonly event: Event | undefined;
  /** The sites to which the parameter `site` resolved. */
  readonly sites: readonly string[];
  readonly defects: readonly Defect[];
}

interface Row extends Counted {
  readonly cell: ReadCell;
  /** Its period, cut to the range. */
  readonly span: TimeRange;
}

/**
 * Joins tier 2's counts, tier 3's observers and the blocks. Without `rows` it returns a total for every chart row. With
 * `rows` it returns those rows for each period.
 */
async function count(
  db: Database,
  { input, period, event, sites, defects }: Scope,
  rows?: readonly Cell[],
): Promise<Row[]> {
  const { by, probe_cc, probe_asn, target, category } = input;
  const keys = rows?.flatMap((row) => row[by] ?? []);
  const filtered = async (): Promise<Conditions> => {
    const where = new Conditions().equal({ probe_cc, probe_asn, target });
    filterByServices(where.equal({ [by]: keys }).add(`toString(${by}) != ''`), sites);
    if (category.length > 0)
      await filterByCategories(db, where, { countries: [probe_cc ?? []].flat(), categories: category });
    return event ? filterByEvent(where, event) : where;
  };
  const named = [by === 'target' ? rows?.flatMap((row) => row.target ?? []) : [], target ? [target] : sites];
  const targets = [...named, event?.targets.slice(0, MAX_TARGETS)].find((names) => names?.length) ?? [];
  const votes = (await filtered()).during(period);
  if (!event?.inputs.length) votes.add('NOT is_page');
  if (targets.length > 0)
    votes.add(
      `service_id IN (SELECT cityHash64(arrayJoin(${votes.bind(setOf(targets.map(serviceOf)), 'Array(String)')})))`,
    );
  const grain = rows ? input.time_grain : 'all';
  const isByTarget = named[1]?.length !== 0 || Boolean(event?.targets.length);
  const [cells, observers, blocksIn] = await Promise.all([
    readCells(db, {
      ...{
        where: (await filtered()).during(period),
        keys: [by],
        grain,
        orderBy: 'n_measurements',
        witness: input.witness,
      },
      ...{ isByTarget: isByTarget && !event?.inputs.length, limit: MAX_GROUPS + 1, offset: 0 },
    }),
    readObservers(db, { where: votes, range: period, key: by, grain, defects }),
    readBlockCounter(db, { where: await filtered(), key: by, range: period }),
  ]);
  const seen = new Map(observers.map((each) => [`${each.ts} ${each.key}`, each]));
  return withinLimit(cells).map((cell) => {
    const [key, start] = [String(cell[by]), cell.ts ? fromIso(cell.ts) : 0];
    const end = cell.ts ? start + STEPS[input.time_grain] : Infinity;
    const span = { from: Math.max(period.from, start), to: Math.min(period.to, end) };
    const own = seen.get(`${start} ${key}`) ?? NO_OBSERVERS;
    return { cell, span, seen: own, n_blocks: blocksIn(key, span, cell.n_blocked + own.n_slow > 0) };
  });
}

function pointOf(row: Row, { input, event }: Scope, origin: string): z.output<typeof pointSchema> {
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
    const scope = {
      input,
      event,
      period,
      sites: await resolveSites(db, input.site),
      defects: await readDefects(db, period),
    };
    const all = await count(db, scope);
    const isOwn = ({ cell }: Row): number => Number(event?.asns.includes(cell.probe_asn ?? -1) ?? false);
    const totals = all.sort((a, b) => isOwn(b) - isOwn(a) || bySeverity(a, b)).slice(0, input.top);
    const rows = totals.map(({ cell }) => cell);
    const rank = ({ cell }: Row): number => rows.findIndex((row) => row[input.by] === cell[input.by]);
    const points = rows.length > 0 ? await count(db, scope, rows) : [];
    return {
      citation: await citationOf(db, scope.period, rows),
      n_rows: all.length,
      totals: totals.map((each) => pointOf(each, scope, siteUrl(call))),
      results: points
        .sort((a, b) => rank(a) - rank(b) || fromIso(a.cell.ts ?? '') - fromIso(b.cell.ts ?? ''))
        .map((each) => pointOf(each, scope, siteUrl(call))),
    };
  },
});
