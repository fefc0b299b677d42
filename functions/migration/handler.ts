import { loadConfig } from '../platform/config.js';
import { openMigrated } from '../platform/database/migrate.js';
import { UsageError } from '../platform/errors.js';
import { diagnose } from './doctor/doctor.js';
import type { CheckResult } from './doctor/check.js';

/** Run by each deployment, before the other functions get their new code, from the network that they will be in. */
export async function migrate(): Promise<{ applied: string[]; findings: CheckResult[] }> {
  const config = loadConfig(process.env);
  const results = await diagnose(config);
  const failures = results.flatMap(({ check, status, detail }) => (status === 'failed' ? `${check}: ${detail}` : []));
  if (failures.length > 0) throw new UsageError(`Nothing was migrated. ${failures.join('. ')}`);
  const { db, applied } = await openMigrated(config.clickhouse);
  await db.close();
  return { applied, findings: results };
}
