import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { DAY, timeSchema } from '../platform/time.js';
import { dropObservations } from './drop.js';

/** Keep what was read in the last day: a backfill may still need it, or somebody may have loaded it to inspect it. */
export const drop = defineHandler('retention', z.object({ time: timeSchema.optional() }), ({ time }, services) => {
  const now = Math.floor(time ?? services.now());
  return dropObservations(services, { from: now - DAY, to: now + DAY });
});
