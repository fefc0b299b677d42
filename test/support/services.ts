import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { loadConfig } from '../../functions/platform/config.js';
import type { ConfigOverrides } from '../../functions/platform/config-schema.js';
import { openMigrated } from '../../functions/platform/database/migrate.js';
import { localServices, type Services } from '../../functions/platform/services.js';

const root = mkdtempSync(join(tmpdir(), 'oonipipe-test-'));
const opened: Services[] = [];

afterAll(async () => {
  for (const { db, config } of opened) {
    if (config.clickhouse.url) await db.command(`DROP DATABASE ${config.clickhouse.database}`);
    await db.close();
  }
  rmSync(root, { recursive: true, force: true });
});

/** An empty folder that is removed when the test file ends. */
export function scratchFolder() {
  return mkdtempSync(join(root, 'scratch-'));
}

/** Services on a new, migrated database: embedded, or on the server at CLICKHOUSE_URL. */
export async function testServices(parts: Partial<Services> = {}, overrides: ConfigOverrides = {}) {
  const clickhouse = { data: join(root, 'data'), database: `test_${randomBytes(6).toString('hex')}` };
  const config = loadConfig({ CLICKHOUSE_URL: process.env.CLICKHOUSE_URL }, { ...overrides, clickhouse });
  const { db } = await openMigrated(config.clickhouse);
  const services = localServices({ config, db });
  opened.push(services);
  return { ...services, ...parts };
}

/** Real measurements and reference data, which are not part of the repository. Tests that need them skip without. */
export const realData = resolve(process.env.OONIPIPE_REAL_DATA ?? '../shared/data');
export const hasRealData = existsSync(realData);

/** Calls `before` with each statement, ahead of running it. */
export function watched(services: Services, before: (statement: string, params: any) => unknown): Services {
  const db: any = { ...services.db };
  for (const method of ['query', 'command', 'execute', 'insert'] as const) {
    db[method] = async (statement: string, params: any) => {
      await before(statement, params);
      return services.db[method](statement, params);
    };
  }
  return { ...services, db };
}
