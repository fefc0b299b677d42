import { z } from 'zod';
import { SHUTDOWNS } from '../ledger/calendar.js';
import type { Services } from '../platform/services.js';
import type { TimeRange } from '../platform/time.js';
import { plan } from './plan.js';

/** Another execution may take a round's work, or recast its votes. So many such rounds in a row are no chance. */
const MOST_IDLE_ROUNDS = 4;

const count = z.number().default(0);
const codes = z.array(z.string()).default([]);

/** What a lot reported, or the name of the error that it ended with. */
const lotSchema = z.object({ days: count, Error: z.string().optional() });

/** The state of the workflow's loop over detection, with the results of the round that has just ended. */
export const roundsSchema = z.object({
  rounds: count,
  done: count,
  idle: count,
  remaining: count,
  lots: z.array(z.array(z.string())).default([]),
  alone: codes,
  without: codes,
  error: z.object({ Error: z.string(), Cause: z.string() }).optional(),
  results: z.array(lotSchema).default([]),
  shutdown_result: lotSchema.optional(),
});

/**
 * Counts a round and plans the next. A lot that was lost, as to a function's limit of time or memory, is split into its
 * countries. One that is lost again, alone, is left out until the next execution.
 */
export async function nextRound(
  services: Services,
  range: TimeRange,
  state: z.output<typeof roundsSchema>,
): Promise<object> {
  const ended = [
    ...state.results.map((result, index) => ({ ...result, countries: state.lots[index] ?? [] })),
    ...(state.shutdown_result ? [{ ...state.shutdown_result, countries: [SHUTDOWNS] }] : []),
  ];
  const lost = ended.filter((lot) => lot.Error !== undefined);
  const givenUp = lost.filter(({ countries }) => countries.every((probe_cc) => state.alone.includes(probe_cc)));
  const alone = [...new Set([...state.alone, ...lost.flatMap(({ countries }) => countries)])];
  const without = [...state.without, ...givenUp.flatMap(({ countries }) => countries)];
  const next = await plan(services, { range, alone, without, retry: state.rounds === 0 });
  if (state.rounds === 0)
    services.progress({ stage: 'detect', advance: 0, total: next.remaining * (next.lots.length + +next.shutdowns) });
  const names = without.map((probe_cc) => probe_cc || 'shutdowns').join(', ');
  // Lots that found nothing to do, although the plan did, would do so for ever, as when a replica lags.
  const isIdle = ended.length > 0 && lost.length === 0 && ended.every(({ days }) => days === 0);
  const idle = isIdle && next.remaining >= state.remaining ? state.idle + 1 : 0;
  return {
    ...next,
    more: next.remaining > 0 && idle < MOST_IDLE_ROUNDS,
    idle,
    alone,
    without,
    retry: state.rounds === 0,
    rounds: state.rounds + 1,
    done: state.done + Math.max(0, ...ended.map(({ days }) => days)),
    error: givenUp[0]?.Error ? { Error: givenUp[0].Error, Cause: `these were left out: ${names}` } : state.error,
  };
}
