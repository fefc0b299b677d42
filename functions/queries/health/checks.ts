import { messageOf } from '../../platform/errors.js';
import type { Check, CheckServices, Reading } from './check.js';
import { CONTENT_CHECKS } from './content.js';
import { DELIVERY_CHECK } from './delivery.js';
import { DISK_CHECK } from './disk.js';
import { FRESHNESS_CHECKS } from './freshness.js';
import { LOSS_CHECK } from './loss.js';

/** An entry here is all that a check needs to get its metrics, its alarm and its graph. */
export const CHECKS: readonly Check[] = [
  ...FRESHNESS_CHECKS,
  DELIVERY_CHECK,
  LOSS_CHECK,
  DISK_CHECK,
  ...CONTENT_CHECKS,
];

export interface CheckResult extends Reading, Pick<Check, 'name' | 'severity' | 'unit'> {}

/** Runs every check. One that cannot run has failed, and does not stop the others. */
export async function runChecks(services: CheckServices): Promise<CheckResult[]> {
  const results = [];
  for (const { name, severity, unit, read } of CHECKS) {
    const reading = await read(services).catch((error: unknown) => ({
      ok: false,
      value: null,
      detail: `could not run: ${messageOf(error)}`,
    }));
    results.push({ name, ...reading, unit, severity });
  }
  return results;
}
