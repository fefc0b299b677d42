import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { hoursOf, scopeSchema } from '../platform/scope.js';
import { scoreHours } from './score.js';

/** Tier 2, for the start hours that the scope's arrivals touched. An hour is scored whole, whatever the filters. */
export const score = defineHandler(
  'score',
  z.object({ scope: scopeSchema, run_id: z.string().optional() }),
  ({ scope }, services) => scoreHours(services, hoursOf(scope)),
);
