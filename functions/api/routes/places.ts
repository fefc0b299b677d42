import { maxBy, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { CENSORSHIP_KINDS, isGoingOn } from '../../../rules/event-kinds.js';
import { sql } from '../../platform/assets.js';
import { type Database, queryColumn } from '../../platform/database/database.js';
import { DAY, type TimeRange, toIso } from '../../platform/time.js';
import { type Event, listEvents } from '../../queries/events.js';
import { Conditions } from '../conditions.js';
import { DAY_OF_START, judgmentsSql } from '../counts.js';
import { resultsOf, strings, time } from '../fields.js';
import { judgmentFilters, filterJudgments } from '../judgment-filter.js';
import { latestDays, outerDay } from '../latest-days.js';
import { range, rangeFrom, siteName } from '../parameters.js';
import { defineRoute } from '../route.js';
import { searchSites } from '../site-filter.js';
import { readCountryTotals } from '../totals.js';

export const extent = defineRoute({
  path: '/api/v1/extent',
  summary:
    'The days on which `analysis` has rows for these filters, among the 30 that end with the newest. All is null if there is none',
  input: judgmentFilters,
  reply: z.object({
    since: time.nullable(),
    until: time.nullable(),
    oldest: time.nullable().describe('The first day with judgments, however long ago'),
  }),
  isLive: true,
  async run(asked, call) {
    const where = await filterJudgments(call.db, new Conditions(), asked);
    const days = await latestDays(call, 30, where);
    if (!days) return { since: null, until: null, oldest: null };
    const firstDay = async (own: Conditions): Promise<string> =>
      toIso((await outerDay(call.db, own, 'ASC')) ?? days.from);
    const [since, oldest] = await Promise.all([firstDay(where.copy().during(days)), firstDay(where)]);
    return { since, until: toIso(days.to), oldest };
  },
});

const RECENT_DAYS = 30;

const countryRow = z.object({
  probe_cc: z.string(),
  n_measurements: z.int().describe('Its judgments from since to until'),
  since: time
    .nullable()
    .describe('With until: the range that was asked for, or else its own latest 30 days of judgments'),
  until: time.nullable(),
  n_all_time: z.int().describe('Its measurements of any test and time'),
  n_ongoing_events: z.int().describe('Blocks and shutdowns, without those marked false, or not measured for a week'),
});

/** The rows of each country in the 30 days that begin at its own start. The pairs are of the sort key. */
function inOwnDays(ranges: ReadonlyMap<string, TimeRange>): Conditions {
  const all = [...ranges.values()];
  const starts = all.map(({ from }) => from);
  const where = new Conditions().during({ from: Math.min(...starts), to: Math.max(...all.map(({ to }) => to)) });
  const pairs = `SELECT toDate(toDateTime(start)) + arrayJoin(range(${RECENT_DAYS})), country FROM system.one
    ARRAY JOIN ${where.bind(starts, 'Array(UInt32)')} AS start, ${where.bind([...ranges.keys()], 'Array(String)')} AS country`;
  return where.add(`(toDate(measurement_start_time), probe_cc) IN (${pairs})`, ['probe_cc', DAY_OF_START]);
}

async function countJudgments(db: Database, where: Conditions): Promise<Map<string, number>> {
  const judgments = await judgmentsSql(db, where, { needs: ['probe_cc'] });
  const rows = await db.query<{ probe_cc: string; total: number }>(sql('api/countries', { judgments }), where.params);
  return new Map(rows.map(({ probe_cc, total }) => [probe_cc, total]));
}

type EventCount = Pick<Event, 'probe_cc' | 'status' | 'is_unmeasured' | 'mark'> & { readonly n: number };

/** There are thousands, so only those are read whole whose state may have been changed by a mark on a block. */
async function countGoingOn(db: Database): Promise<EventCount[]> {
  const marked = await queryColumn<string>(db, sql('queries/events_with_marked_blocks'));
  const kinds = CENSORSHIP_KINDS;
  const whole = marked.length > 0 ? await listEvents(db, { event_ids: marked, statuses: ['ongoing'], kinds }) : [];
  const others = await db.query<EventCount>(sql('api/ongoing_events'), { kinds, marked });
  return [...whole.map((event) => ({ ...event, n: 1 })), ...others].filter(isGoingOn);
}

export const countries = defineRoute({
  path: '/api/v1/countries',
  summary: 'Every country with a measurement of any time, with its judgments in a range and its ongoing events',
  input: z.object(range),
  reply: resultsOf(countryRow).extend({
    since: time
      .nullable()
      .describe('With until: the range that was asked for, or else the latest 30 days of judgments'),
    until: time.nullable(),
  }),
  async run(bounds, call) {
    const isAsked = bounds.since !== undefined || bounds.until !== undefined;
    const asked = isAsked ? rangeFrom(bounds, { now: call.now(), days: RECENT_DAYS }) : undefined;
    const [totals, ongoing] = await Promise.all([readCountryTotals(call), countGoingOn(call.db)]);
    const ranges = new Map(
      totals
        .filter(({ last_judged }) => last_judged > 0)
        .map(({ probe_cc, last_judged }) => [
          probe_cc,
          asked ?? { from: Math.max(0, last_judged - (RECENT_DAYS - 1) * DAY), to: last_judged + DAY },
        ]),
    );
    const counts =
      ranges.size > 0
        ? await countJudgments(call.db, asked ? new Conditions().during(asked) : inOwnDays(ranges))
        : undefined;
    const ends = (own?: TimeRange): Record<'since' | 'until', string | null> =>
      own ? { since: toIso(own.from), until: toIso(own.to) } : { since: null, until: null };
    const results = totals.map(({ probe_cc, measurement_count }) => ({
      probe_cc,
      n_all_time: measurement_count,
      n_measurements: counts?.get(probe_cc) ?? 0,
      ...ends(ranges.get(probe_cc)),
      n_ongoing_events: sumBy(ongoing, (each) => (each.probe_cc === probe_cc ? each.n : 0)),
    }));
    return { results, ...ends(asked ?? maxBy([...ranges.values()], ({ to }) => to)) };
  },
});

export const sites = defineRoute({
  path: '/api/v1/sites',
  summary:
    'Measured sites and apps that a name may mean, the best match first, then the most measured. An app and its websites are one',
  input: z.object({ q: siteName.default('').describe('Part of a name, or a URL') }),
  reply: resultsOf(
    z.object({
      site: z.string(),
      targets: strings,
      is_meant: z.boolean().describe('A filter with the same text selects it. The others are suggestions'),
    }),
  ),
  run: async ({ q }, { db }) => ({ results: await searchSites(db, q) }),
});
