import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { ALL_TIME, timeSchema } from '../platform/time.js';
import { detect as detectDays } from './detect.js';
import { fold as foldEvents } from './fold.js';

const rangeSchema = z.object({ from: timeSchema.nullish(), to: timeSchema.nullish() });

export const detect = defineHandler('detect', rangeSchema, ({ from, to }, services) =>
  detectDays(services, { from: from ?? ALL_TIME.from, to: to ?? ALL_TIME.to }),
);

export const fold = defineHandler('fold', z.object({}), (_, { db }) => foldEvents(db));
