import { z } from 'zod';
import { isTheWriter } from '../ledger/writer.js';
import { defineHandler } from '../platform/handler.js';
import { ALL_TIME, type TimeRange, timeSchema } from '../platform/time.js';
import { detectBatch } from './days/detect.js';
import { nextRound, roundsSchema } from './plan.js';
import { countEvents, rollUp as rollUpEvents } from './rollup/roll-up.js';

const rangeSchema = z.object({ from: timeSchema.nullish(), to: timeSchema.nullish() });

function rangeOf({ from, to }: z.output<typeof rangeSchema>): TimeRange {
  return { from: from ?? ALL_TIME.from, to: to ?? ALL_TIME.to };
}

export const plan = defineHandler('plan detection', rangeSchema.extend({ state: roundsSchema }), (input, services) =>
  nextRound(services, rangeOf(input), input.state),
);

/** One batch of a plan. */
export const detect = defineHandler(
  'detect',
  rangeSchema.extend({ countries: z.array(z.string()), retry: z.boolean().default(true) }),
  ({ countries, retry, ...range }, services) => detectBatch(services, { range: rangeOf(range), countries, retry }),
);

export const rollUp = defineHandler('roll up', z.object({}), async (_, services) =>
  (await isTheWriter(services)) ? rollUpEvents(services.db) : { events: await countEvents(services.db), changed: 0 },
);
