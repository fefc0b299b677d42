import { z } from 'zod';
import { SHUTDOWNS } from '../ledger/calendar.js';
import { isTheWriter } from '../ledger/writer.js';
import { defineHandler } from '../platform/handler.js';
import { ALL_TIME, type TimeRange, timeSchema } from '../platform/time.js';
import { detect as detectAll, detectLot } from './detect.js';
import { countEvents, fold as foldEvents } from './events/fold.js';
import { nextRound, roundsSchema } from './rounds.js';

const rangeSchema = z.object({ from: timeSchema.nullish(), to: timeSchema.nullish() });
const lotSchema = rangeSchema.extend({ retry: z.boolean().default(true) });

function rangeOf({ from, to }: z.output<typeof rangeSchema>): TimeRange {
  return { from: from ?? ALL_TIME.from, to: to ?? ALL_TIME.to };
}

export const plan = defineHandler('plan detection', rangeSchema.extend({ state: roundsSchema }), (input, services) =>
  nextRound(services, rangeOf(input), input.state),
);

/** With `countries`, one lot of a plan. Without, all of tiers 3 and 4, a lot at a time: a function has room for one. */
export const detect = defineHandler(
  'detect',
  lotSchema.extend({ countries: z.array(z.string()).optional() }),
  async ({ countries, retry, ...range }, services) => {
    if (!countries) return detectAll(services, rangeOf(range), 1);
    const { days, changepoints } = await detectLot(services, { range: rangeOf(range), countries, retry });
    return { days: days.length, changepoints };
  },
);

export const shutdowns = defineHandler('shutdowns', lotSchema, async ({ retry, ...range }, services) => {
  const { days, changepoints } = await detectLot(services, { range: rangeOf(range), countries: [SHUTDOWNS], retry });
  return { days: days.length, changepoints };
});

export const fold = defineHandler('fold', z.object({}), async (_, services) =>
  (await isTheWriter(services)) ? foldEvents(services.db) : { events: await countEvents(services.db), changed: 0 },
);
