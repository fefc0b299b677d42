import type { Command } from 'commander';
import { loadConfig } from '../functions/platform/config.js';
import type { Config, ConfigOverrides } from '../functions/platform/config-schema.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { localServices, type Services } from '../functions/platform/services.js';

export function configOf(command: Command, overrides: ConfigOverrides = {}): Config {
  const { data } = command.optsWithGlobals<{ data?: string }>();
  return loadConfig(process.env, { ...overrides, clickhouse: { ...overrides.clickhouse, ...(data ? { data } : {}) } });
}

/** Runs work on a database, migrated, and closes it afterwards. */
export async function withDatabase<Result>(
  config: Config,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { db } = await openMigrated(config.clickhouse);
  try {
    return await work(localServices({ config, db }));
  } finally {
    await db.close();
  }
}

/** `withDatabase` on the configuration that a command was given. */
export async function withServices<Result>(
  command: Command,
  work: (services: Services) => Promise<Result>,
  overrides: ConfigOverrides = {},
): Promise<Result> {
  return withDatabase(configOf(command, overrides), work);
}
