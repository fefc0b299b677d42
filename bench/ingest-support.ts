import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ingest, plan } from '../functions/observations/handler.js';
import { loadConfig } from '../functions/platform/config.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { updateReference } from '../functions/reference/update.js';

/** Real measurements and reference data, which are not part of the repository. */
export const REAL_DATA = resolve(process.env.OONIPIPE_REAL_DATA ?? '../shared/data');

/** A new embedded database in a folder, with the real reference data if that is present. */
export async function benchServices(data: string): Promise<Services> {
  const config = loadConfig({}, { clickhouse: { data, database: `bench_${randomUUID().slice(0, 8)}` } });
  const services = localServices({ config, db: (await openMigrated(config.clickhouse)).db });
  if (!existsSync(REAL_DATA)) return services;
  for (const set of ['fingerprints', 'netinfo', 'asnmeta'] as const) {
    await updateReference(services, { set, source: join(REAL_DATA, 'reference', set === 'asnmeta' ? 'netinfo' : set) });
  }
  return services;
}

/** Runs tier 1 on this thread, and returns the number of entries read. */
export async function ingestPaths(services: Services, paths: readonly string[]): Promise<number> {
  const own = { ...services, paths };
  const { plan_id, batches } = await plan.run({ scope: {}, run_id: randomUUID() }, own);
  let read = 0;
  for (const batch of batches) read += (await ingest.run({ scope: {}, plan_id, batch }, own)).read;
  return read;
}
