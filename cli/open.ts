import type { Command } from 'commander';
import { loadConfig } from '../functions/platform/config.js';
import type { Config, ConfigOverrides } from '../functions/platform/config-schema.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';

export function configOf(command: Command, overrides: ConfigOverrides = {}): Config {
  const { data } = command.optsWithGlobals<{ data?: string }>();
  return loadConfig(process.env, { ...overrides, clickhouse: { ...overrides.clickhouse, ...(data ? { data } : {}) } });
}

/** Runs a command's work on the configured database, migrated, and closes it afterwards. */
export async function withServices<Result>(
  command: Command,
  work: (services: Services) => Promise<Result>,
  overrides: ConfigOverrides = {},
): Promise<Result> {
  const config = configOf(command, overrides);
  const { db } = await openMigrated(config.clickhouse);
  try {
    return await work(localServices({ config, db }));
  } finally {
    await db.close();
  }
}
