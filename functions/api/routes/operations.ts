import { z } from 'zod';
import { detectedDays } from '../../ledger/detected-days.js';
import { ruleSetOf } from '../../ledger/rule-set.js';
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
import { deliveryState, readAlertLog } from '../../queries/events-alerts.js';
import { referenceStatus } from '../../queries/reference-status.js';
import { citationOf } from '../citation.js';
import { resultsOf, time } from '../fields.js';
import { type Bounds, range, rangeFrom } from '../parameters.js';
import { BadParameter, defineRoute } from '../route.js';
import { alertSchema, publicAlert } from './events.js';

const MAX_DAYS = 92;
const LATEST = 30;

const state = z.enum(['done', 'stale', 'failed']).nullable().describe('Null where there is nothing to do');

function periodOf(bounds: Bounds, now: Seconds): TimeRange {
  const { from, to } = rangeFrom(bounds, { now, days: 6 });
  if (to - from > MAX_DAYS * DAY) throw new BadParameter('since', `must be at most ${MAX_DAYS} days before until`);
  return { from: startOfHour(from), to };
}

export const hours = defineRoute({
  path: '/api/v1/status/hours',
  summary:
    'The state of each tier in each hour: by arrival for ingestion, and by start for the others. The default range is 7 days',
  input: z.object(range),
  reply: resultsOf(z.object({ hour: time, ingest: state, score: state, detect: state })).extend({
    citation: z.string(),
  }),
  async run(bounds, { db, now }) {
    const period = periodOf(bounds, now());
    const [arrivals, scored, days] = await Promise.all([
      db.query<{ hour: Seconds; state: z.output<typeof state> }>(sql('api/ingest_states'), { ...period }),
      scoredHours(db, { starts: period }),
      detectedDays(db, period),
    ]);
    const ingest = new Map(arrivals.map((row) => [row.hour, row.state]));
    const score = new Map(scored.map((row) => [row.hour, row.state]));
    const detect = new Map(days.map((row) => [row.day, row.state]));
    return {
      citation: citationOf(period, [
        { rule_sets: [ruleSetOf().id], snapshots: scored.map(({ snapshot }) => snapshot) },
      ]),
      results: stepsOf(period, HOUR).map((hour) => ({
        hour: toIso(hour),
        ingest: ingest.get(hour) ?? null,
        score: score.get(hour) ?? null,
        detect: detect.get(startOfDay(hour)) ?? null,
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

export const status = defineRoute({
  path: '/api/v1/status',
  summary: 'The state of the pipeline: rejected input in a range of arrival, reference data and deliveries',
  input: z.object(range),
  reply: z.object({
    rule_set: z.string(),
    rejects: z.array(rejectSchema).describe('By cause, each with one example'),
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
  async run(bounds, { db, now, config }) {
    const [rejects, reference, revisions, { paused, destinations, undelivered }, alerts] = await Promise.all([
      db.query<z.output<typeof rejectSchema>>(sql('api/rejects'), { ...periodOf(bounds, now()) }),
      referenceStatus(db),
      db.query<z.output<typeof revisionSchema>>(sql('api/revisions')),
      deliveryState(db, config),
      readAlertLog(db, { limit: LATEST }),
    ]);
    return {
      rule_set: ruleSetOf().id,
      rejects,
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
