import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { isPaused } from '../queries/events-alerts.js';
import { deliver as deliverAlerts } from './deliver.js';

export const gate = defineHandler('gate', z.object({}), async (_, { db }) => ({ paused: await isPaused(db) }));

export const deliver = defineHandler('deliver', z.object({}), (_, services) => deliverAlerts(services));
