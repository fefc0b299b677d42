import { z } from 'zod';
import type { Database } from '../../../platform/database/database.js';
import { ALL_TIME, DAY, type Seconds, startOfDay, type TimeRange } from '../../../platform/time.js';
import { timeAt } from '../../page-edge.js';
import { metadataSchema, readPage, type Window } from '../../paging.js';
import { commaSeparated, paging, range, text, toggle } from '../../parameters.js';
import { defineRoute, HttpError, siteUrl } from '../../route.js';
import { describedFields, describer, readRows, type Row, scoresSchema } from './rows.js';
import { filters, FLAGS, Selection, verdictsOf } from './source.js';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 180;
/** Ranges of this many days are tried first. Most pages fill up within one, which avoids sorting the whole range. */
const FIRST_DAYS = [2, 16] as const;
/** Unmerged versions, and the parts of an app, give a measurement several rows. */
const ROWS_OF_A_MEASUREMENT = 4;

const input = z.object({
  ...filters,
  report_id: text.optional(),
  software_version: commaSeparated(text),
  test_version: commaSeparated(text),
  engine_version: commaSeparated(text),
  anomaly: toggle.optional(),
  confirmed: toggle.optional(),
  failure: toggle.optional(),
  since: range.since.describe('The last moment that is left out. Default: 30 days before until'),
  until: range.until.describe('The last moment that is included. Default: the next midnight'),
  order_by: z.enum(['measurement_start_time']).optional(),
  order: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['asc', 'desc']))
    .default('desc'),
  ...paging,
});

type Input = z.output<typeof input>;

/** Unlike any other range, this leaves out `from` and includes `to`. */
function rangeOf({ since, until, report_id }: Input, now: Seconds): TimeRange {
  if (report_id !== undefined) return { from: since ?? ALL_TIME.from, to: until ?? ALL_TIME.to };
  const to = until ?? startOfDay(now) + DAY;
  const from = since ?? Math.max(0, to - DEFAULT_DAYS * DAY);
  if (to - from > MAX_DAYS * DAY) throw new HttpError(400, `since must be at most ${MAX_DAYS} days before until`);
  return { from, to };
}

function selectionOf(asked: Input, { from, to }: TimeRange): Selection {
  const { report_id, software_version, test_version, engine_version } = asked;
  const selection = new Selection().filter(asked);
  const { stored, whole } = selection;
  stored.equal({ software_version, test_version, engine_version });
  stored.add(`measurement_start_time > ${stored.bind(from, 'DateTime')}`);
  stored.add(`measurement_start_time <= ${stored.bind(to, 'DateTime')}`);
  if (asked.probe_cc.length === 0) stored.add("probe_cc != 'ZZ'");
  for (const flag of ['anomaly', 'confirmed', 'failure'] as const)
    if (asked[flag] !== undefined) whole.add(`verdict ${asked[flag] ? 'IN' : 'NOT IN'} ${verdictsOf(...FLAGS[flag])}`);
  if (report_id !== undefined) return selection.filterByReport(report_id);
  stored.counted({ from, to: Math.min(to + 1, ALL_TIME.to) });
  return selection;
}

/** The part of a range that is this long and that the list begins with. */
function headOf({ from, to }: TimeRange, seconds: number, { order }: Input): TimeRange {
  return order === 'desc' ? { from: to - seconds, to } : { from, to: from + seconds };
}

/** How far into the range the page probably reaches. */
async function guessSpan(db: Database, asked: Input, within: TimeRange, window: Window): Promise<number> {
  const head = headOf(within, Math.min(FIRST_DAYS[0] * DAY, within.to - within.from), asked);
  const { stored, whole } = selectionOf(asked, head);
  const isNewestFirst = asked.order === 'desc';
  const offset = ROWS_OF_A_MEASUREMENT * (window.offset + window.limit);
  const edge = await timeAt(db, 'analysis_web_measurement', stored.add(String(whole)), { isNewestFirst, offset });
  return edge === undefined ? Infinity : 1 + (isNewestFirst ? within.to - edge : edge - within.from);
}

async function readList(db: Database, asked: Input, within: TimeRange, window: Window): Promise<Row[]> {
  const read = (part: TimeRange): Promise<Row[]> =>
    readRows(db, selectionOf(asked, part), { ...window, order: asked.order });
  if (asked.report_id !== undefined) return read(within);
  // Tier 2 has no column for the category.
  const guess = asked.category_code === undefined ? await guessSpan(db, asked, within, window) : Infinity;
  const spans = [guess, ...FIRST_DAYS.map((days) => days * DAY)].filter((span) => span < within.to - within.from);
  for (const span of spans) {
    const rows = await read(headOf(within, span, asked));
    if (rows.length === window.limit) return rows;
  }
  return read(within);
}

export const measurements = defineRoute({
  path: '/api/v1/measurements',
  summary: "Measurements of every test with their outcomes, as in OONI's API. A range may be 180 days",
  input,
  reply: z.object({
    metadata: metadataSchema,
    results: z.array(
      z.object({
        ...describedFields,
        probe_asn: z.string().describe('Like AS137'),
        measurement_start_time: z.iso.datetime(),
        measurement_url: z.string(),
        scores: scoresSchema,
      }),
    ),
  }),
  async run(asked, call) {
    const { db, now, url } = call;
    const within = rangeOf(asked, now());
    const { metadata, results } = await readPage(asked, url, (window) => readList(db, asked, within, window));
    const describe = await describer(db, results);
    return {
      metadata,
      results: results.map((row) => ({
        ...describe(row),
        probe_asn: `AS${row.probe_asn}`,
        measurement_start_time: new Date(row.milliseconds).toISOString().replace('Z', '000Z'),
        measurement_url: `${siteUrl(call)}/api/v1/raw_measurement?${new URLSearchParams({ measurement_uid: row.measurement_uid })}`,
      })),
    };
  },
});
