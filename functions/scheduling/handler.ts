import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { closeWindow as close } from './close-window.js';
import { arrivalRequestSchema, findArrivals as find } from './find-arrivals.js';
import { queueEventSchema, readNotifications } from './notifications.js';
import { openWindow as open } from './open-window.js';
import { closeParts as closeAll, finishedPartsSchema } from './parts.js';
import { windowRequestSchema } from './request.js';
import { backfillRequestSchema, splitBackfill as split } from './split-backfill.js';
import { startArrivals } from './start-executions.js';
import { addRound, roundSchema, windowStateSchema } from './window-state.js';

export const openWindow = defineHandler(
  'window',
  z.object({ request: windowRequestSchema, run_id: z.string() }),
  ({ request, run_id }, services) => open(request, run_id, services),
);

export const countBatches = defineHandler('count batches', roundSchema, async (round) => addRound(round));

export const closeWindow = defineHandler('close window', windowStateSchema, async (state) => close(state));

export const splitBackfill = defineHandler('backfill', backfillRequestSchema, async (request, services) =>
  split(request, services),
);

export const findArrivals = defineHandler('arrival', arrivalRequestSchema, find);

export const closeParts = defineHandler('close parts', finishedPartsSchema, (state, { db }) => closeAll(db, state));

export const notify = defineHandler('notifications', queueEventSchema, async (event) => {
  const { executions, unreadable } = readNotifications(event);
  await startArrivals(executions);
  return { batchItemFailures: unreadable.map((itemIdentifier) => ({ itemIdentifier })) };
});
