import { unexaminedParts } from '../ledger/verify/repairs.js';
import { describeLosses, verify, type VerifyOptions } from '../ledger/verify/verify.js';
import { isTransient } from '../platform/errors.js';
import type { Services } from '../platform/services.js';

/** Marks units that have lost rows as stale. A failed check must not stop new data; the health check reports it. */
export async function repairLosses(services: Services, options: VerifyOptions = {}): Promise<void> {
  try {
    const losses = describeLosses(await verify(services, { ...options, repair: true }));
    if (losses) services.logger.error('The database has lost rows', { losses });
  } catch (error) {
    if (isTransient(error)) throw error;
    services.logger.error('The ledger could not be verified', { error });
  }
}

export async function repairDetached(services: Services): Promise<void> {
  if (await unexaminedParts(services.db)) await repairLosses(services);
}
