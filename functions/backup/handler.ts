import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { backUp } from './backup.js';

export const backup = defineHandler('backup', z.object({}), (_, services) => backUp(services, { isScheduled: true }));
