import { UsageError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { ALL_TIME, DAY, HOUR, startOfHour, type TimeRange, toIso } from '../platform/time.js';
import { repairDetached } from './repair.js';
import { scopeState, type WindowRequest } from './request.js';
import { ingestTotalsSchema, loopSchema } from './window-state.js';

/**
 * An execution's history holds 25,000 events. A round of ingestion makes up to 1,800 (200 batches), one of
 * detection about 100 (ten batches), and one of each of the three other loops 9, retries aside.
 */
export const LIMITS = {
  bounded: { ingest_rounds: 4, detect_rounds: 6, rounds: 6 },
  long: { ingest_rounds: 4, detect_rounds: 60, rounds: 400 },
  unlimited: { ingest_rounds: 1e9, detect_rounds: 1e9, rounds: 1e9 },
};

/** A bounded run leaves older days to the repair or to their backfill, so that no alert waits behind them. */
const RECENT = 7 * DAY;

function rangeFor(request: WindowRequest, { paths, now }: Services): Partial<TimeRange> {
  const { from, to, day, time, tiers } = request;
  if (day !== undefined) return { from: Math.max(day, from ?? day), to: Math.min(day + DAY, to ?? Infinity) };
  if (paths || !tiers.includes(1) || (from !== undefined && to !== undefined)) return { from, to };
  if (from !== undefined || to !== undefined) throw new UsageError('Reading the archive needs both "from" and "to"');
  const end = startOfHour(time ?? now());
  return { from: end - HOUR, to: end };
}

/** The first state of a `window` execution: its scope, which stages run, and their counters. */
export async function openWindow(request: WindowRequest, runId: string, services: Services): Promise<object> {
  const range = rangeFor(request, services);
  if ((range.from ?? 0) >= (range.to ?? Infinity)) throw new UsageError('"from" must be before "to"');
  await repairDetached(services);
  const isScheduled = request.time !== undefined;
  if (isScheduled) await services.db.insert('ledger_schedule', [{ arrival_hour: range.from }]);
  const effort = request.effort ?? (isScheduled ? 'bounded' : 'long');
  const { tiers } = request;
  return {
    run_id: runId,
    scope: scopeState({ ...request, ...range }, services.now()),
    wanted: {
      ingest: tiers.includes(1),
      score: tiers.includes(2),
      detect: tiers.some((tier) => tier > 2),
      deliver: request.alerts,
    },
    effort,
    detect_from: toIso(
      request.detect_from ?? (effort === 'bounded' ? Math.max(0, (range.from ?? services.now()) - RECENT) : 0),
    ),
    detect_to: toIso(request.detect_to ?? ALL_TIME.to),
    limits: LIMITS[effort],
    ingest: ingestTotalsSchema.parse({}),
    score: loopSchema.parse({}),
    quality: loopSchema.parse({}),
    detect: loopSchema.parse({}),
    fold: {},
    deliver: { ...loopSchema.parse({}), announced: 0 },
  };
}
