import type { Services } from '../functions/platform/services.js';
import { dropObservations } from '../functions/retention/drop.js';
import { counted, note } from './terminal.js';

/** Applies retention after a local run. A deployed stack does it every night. */
export async function applyRetention(services: Services): Promise<void> {
  const { hours, kept_from } = await dropObservations(services);
  if (hours > 0)
    note(`Dropped the observations of ${counted(hours, 'hour')} before ${kept_from}. Their verdicts stay.`);
}
