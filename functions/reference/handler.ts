import { retry } from 'es-toolkit';
import { z } from 'zod';
import { readTimeline, REFERENCE_SETS } from '../ledger/snapshots.js';
import { isTransient } from '../platform/errors.js';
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

const RETRY_MS = 10_000;

/** Run by each deployment, before any schedule exists. A set that is loaded is left to its schedule. */
export const loadMissing = defineHandler('first reference', z.unknown(), async (_, services) => {
  const loaded = [];
  for (const set of REFERENCE_SETS) {
    if ((await readTimeline(services.db, set)).current) continue;
    // No state machine retries this step, and a failure rolls the deployment back.
    await retry(() => updateReference(services, { set }), { retries: 1, delay: RETRY_MS, shouldRetry: isTransient });
    loaded.push(set);
  }
  return { loaded };
});
