import { z } from 'zod';
import { isTheWriter } from '../ledger/writer.js';
import { defineHandler } from '../platform/handler.js';
import { isPaused } from '../queries/events-alerts.js';
import { deliver as deliverAlerts } from './deliver.js';

export const gate = defineHandler('gate', z.object({}), async (_, { db }) => ({ paused: await isPaused(db) }));

export const deliver = defineHandler('deliver', z.object({}), async (_, services) =>
  (await isTheWriter(services)) ? deliverAlerts(services) : { announced: 0, sent: 0, failed: 0, remaining: 0 },
);
