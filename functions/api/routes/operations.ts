import { z } from 'zod';
import { RULE_SET_ID } from '../../../rules/rule-set-id.js';
import { detectedDays } from '../../ledger/detected-days.js';
import { scoredHours } from '../../ledger/scored-hours.js';
import { sql } from '../../platform/assets.js';
import {
  DAY,
  HOUR,
  type Seconds,
  startOfDay,
  startOfHour,
  stepsOf,
  type TimeRange,
  toIso,
} from '../../platform/time.js';
import { badObjects } from '../../queries/bad-objects.js';
import { deliveryState, readAlertLog } from '../../queries/events-alerts.js';
import { CHECKS } from '../../queries/health/checks.js';
import { referenceStatus } from '../../queries/reference-status.js';
import { readTallies } from '../../queries/tallies.js';
import { citationOf } from '../citation.js';
import { resultsOf, time } from '../fields.js';
import { latestDays } from '../latest-days.js';
import { type Bounds, range, rangeFrom } from '../parameters.js';
import { BadParameter, type Call, defineRoute } from '../route.js';
import { alertSchema, publicAlert } from './evidence.js';

const MAX_DAYS = 92;
const LATEST = 30;
const MAX_BAD_OBJECTS = 100;

const state = z.enum(['done', 'stale', 'failed']).nullable().describe('Null where there is nothing to do');

function periodOf(bounds: Bounds, now: Seconds): TimeRange {
  const { from, to } = rangeFrom(bounds, { now, days: 6 });
  if (to - from > MAX_DAYS * DAY) throw new BadParameter('since', `must be at most ${MAX_DAYS} days before until`);
  return { from: startOfHour(from), to };
}

async function newestHour(call: Call): Promise<Seconds | undefined> {
  // Two days, since the newest may hold nothing but measurements from clocks that are ahead.
  const days = await latestDays(call, 2);
  const params = { from: days?.from, now: Math.floor(call.now()) };
  return days && (await call.db.query<{ hour: Seconds }>(sql('api/newest_hour'), params))[0]?.hour;
}

export const health = defineRoute({
  path: '/api/v1/status/health',
  summary: 'The newest hour of data and its age, and the checks of `oonipipe health` as they were at most a minute ago',
  input: z.object({}),
  reply: z.object({
    now: time,
    newest_hour: time.nullable().describe('The start of the last hour with a judgment'),
    checks: z.array(
      z.object({
        name: z.string(),
        ok: z.boolean(),
        severity: z.string(),
        description: z.string().describe('What it means when it fails'),
        value: z.number().nullable(),
        unit: z.string(),
      }),
    ),
  }),
  isLive: true,
  async run(_, call) {
    const [newest, results] = await Promise.all([newestHour(call), call.checks()]);
    return {
      now: toIso(call.now()),
      newest_hour: newest === undefined ? null : toIso(newest),
      // A check's detail may quote a source's URL, or the database's error.
      checks: results.map(({ name, ok, severity, value, unit }) => ({
        ...{ name, ok, severity, value, unit },
        description: CHECKS.find((check) => check.name === name)?.description ?? '',
      })),
    };
  },
});

export const hours = defineRoute({
  path: '/api/v1/status/hours',
  summary:
    'The state of each tier in each hour: by arrival for ingestion, and by start for the others. The default range is 7 days',
  input: z.object(range),
  reply: resultsOf(z.object({ hour: time, ingest: state, score: state, detect: state })).extend({
    citation: z.string(),
  }),
  isLive: true,
  async run(bounds, call) {
    const { db, now } = call;
    const period = periodOf(bounds, now());
    const [newest, arrivals, scored, days] = await Promise.all([
      newestHour(call),
      db.query<{ hour: Seconds; state: z.output<typeof state> }>(sql('api/ingest_states'), { ...period }),
      scoredHours(db, { starts: period }),
      detectedDays(db, period),
    ]);
    const ingest = new Map(arrivals.map((row) => [row.hour, row.state]));
    const score = new Map(scored.map((row) => [row.hour, row.state]));
    const detect = new Map(days.map((row) => [row.day, row.state]));
    return {
      citation: await citationOf(call.db, period, [
        { rule_sets: [RULE_SET_ID], snapshots: scored.map(({ snapshot }) => snapshot) },
      ]),
      results: stepsOf(period, HOUR).map((hour) => ({
        hour: toIso(hour),
        ingest: ingest.get(hour) ?? null,
        // A probe with a wrong clock can fill an hour that has not come.
        score: (hour <= now() && score.get(hour)) || null,
        // Detection records its state by day, so show that state only up to the newest hour with data.
        detect: (hour <= (newest ?? -1) && detect.get(startOfDay(hour))) || null,
      })),
    };
  },
});

const rejectSchema = z.object({ cause: z.string(), n: z.int(), object_key: z.string(), line: z.int() });
const revisionSchema = z.object({
  reference_set: z.string(),
  snapshot_id: z.string(),
  revision: z.string(),
  valid_from: time,
  n_rows: z.int(),
});

/** Removes paths and server addresses from an error message, since this route is public. */
const withoutPaths = (text: string): string =>
  text.replace(/[^\s'"]*\//g, '').replace(/\b[\w.-]+:\d{2,5}\b/g, 'the server');

export const status = defineRoute({
  path: '/api/v1/status',
  summary: 'The state of the pipeline: rejected input in a range of arrival, reference data and deliveries',
  input: z.object(range),
  reply: z.object({
    rule_set: z.string(),
    rejects: z.array(rejectSchema).describe('By cause, each with one example'),
    bad_objects: z
      .array(z.object({ name: z.string(), status: z.string(), cause: z.string() }))
      .describe(`Up to ${MAX_BAD_OBJECTS} that are damaged or could not be read, of any time`),
    unsupported_tests: z.record(z.string(), z.int()).describe('Entries that were counted and not judged, of any time'),
    reference: z.array(
      z.object({
        set: z.string(),
        snapshot_id: z.string().nullable(),
        confirmed_at: time.nullable(),
        last_outcome: z.string().nullable(),
      }),
    ),
    revisions: z.array(revisionSchema),
    delivery: z.object({ paused: z.boolean(), destinations: z.int(), undelivered: z.int() }),
    alerts: z.array(alertSchema),
  }),
  isLive: true,
  async run(bounds, { db, now, config }) {
    const [bad, unsupported_tests, rejects, reference, revisions, { paused, destinations, undelivered }, alerts] =
      await Promise.all([
        badObjects(db, { limit: MAX_BAD_OBJECTS }),
        readTallies(db, 'unsupported_tests', { since: 0 }),
        db.query<z.output<typeof rejectSchema>>(sql('api/rejects'), { ...periodOf(bounds, now()) }),
        referenceStatus(db),
        db.query<z.output<typeof revisionSchema>>(sql('api/revisions')),
        deliveryState(db, config),
        readAlertLog(db, { limit: LATEST }),
      ]);
    return {
      rule_set: RULE_SET_ID,
      rejects,
      bad_objects: bad.map(({ object_key, status, error }) => ({
        name: object_key.split('/').at(-1) ?? '',
        status,
        cause: withoutPaths(error),
      })),
      unsupported_tests,
      // A source's URL, which an error may quote too, can hold a token.
      reference: reference.map(({ set, snapshot_id, confirmed_at, last_outcome }) => ({
        set,
        snapshot_id,
        confirmed_at,
        last_outcome,
      })),
      revisions,
      delivery: { paused, destinations, undelivered },
      alerts: alerts.map(publicAlert),
    };
  },
});
