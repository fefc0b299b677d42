import { z } from 'zod';
import { REFERENCE_SETS } from '../ledger/snapshots.js';
import { defineHandler } from '../platform/handler.js';
import { updateReference } from './update.js';

export const update = defineHandler(
  'reference',
  z.object({ set: z.enum(REFERENCE_SETS), force: z.boolean().default(false) }),
  async (options, services) => {
    const result = await updateReference(services, options);
    return { ...result, skipped: result.skipped.length };
  },
);
