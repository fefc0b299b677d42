import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inject } from 'vitest';
import { loadConfig } from '../../functions/platform/config.js';
import type { ConfigOverrides } from '../../functions/platform/config-schema.js';
import { localServices, type Services } from '../../functions/platform/services.js';
import { whenFileEnds } from './cleanup.js';
import { dataFolder, emptyDatabase } from './databases.js';

/** An empty folder that is removed when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(inject('runFolder'), 'scratch-'));
  whenFileEnds(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Services on an empty database, embedded or on the server at CLICKHOUSE_URL. One that a test makes ends with that test. */
export async function testServices(parts: Partial<Services> = {}, overrides: ConfigOverrides = {}) {
  const { CLICKHOUSE_URL } = process.env;
  const config = loadConfig({ CLICKHOUSE_URL }, { ...overrides, clickhouse: { data: dataFolder } });
  const { clickhouse, db } = await emptyDatabase(config.clickhouse);
  return { ...localServices({ config: { ...config, clickhouse }, db }), ...parts };
}

/** Real measurements and reference data, which are not part of the repository. Tests that need them skip without. */
export const realData = resolve(process.env.OONIPIPE_REAL_DATA ?? '../shared/data');
export const hasRealData = existsSync(realData);

/** Calls `before` ahead of each statement. */
export function watched(services: Services, before: () => unknown): Services {
  const db: any = { ...services.db };
  for (const method of ['query', 'command', 'execute', 'insert'] as const) {
    db[method] = async (...args: any[]) => {
      await before();
      return (services.db[method] as any)(...args);
    };
  }
  return { ...services, db };
}
