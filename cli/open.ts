import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { loadConfig } from '../functions/platform/config.js';
import type { Config, ConfigOverrides } from '../functions/platform/config-schema.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { messageOf, UsageError } from '../functions/platform/errors.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { removeDeadParts } from './dead-parts.js';
import { blameDisk } from './disk.js';
import { note } from './terminal.js';

export function configOf(command: Command, overrides: ConfigOverrides = {}): Config {
  const { data } = command.optsWithGlobals<{ data?: string }>();
  const config = loadConfig(process.env, {
    ...overrides,
    clickhouse: { ...overrides.clickhouse, ...(data ? { data } : {}) },
  });
  // `--data` must not simply override the URL: the same settings name the real destinations of alerts and backups.
  if (data !== undefined && config.clickhouse.url)
    throw new UsageError(
      '--data names an embedded database, but clickhouse.url (CLICKHOUSE_URL) names a server. Leave out one of the two',
    );
  return config;
}

/** The embedded engine would read anything waiting on standard input as more rows of its next INSERT. */
export function detachInput(): void {
  if (isatty(0)) return;
  closeSync(0);
  // A new file gets the lowest free descriptor.
  openSync(devNull, 'r');
}

/** Opens and migrates the database. It adds context to a socket error, which does not name the database. */
export function openOrExplain({ clickhouse }: Config): ReturnType<typeof openMigrated> {
  if (!clickhouse.url) detachInput();
  return openMigrated(clickhouse).catch((error: unknown) => {
    if (error instanceof UsageError) throw error;
    if (!clickhouse.url) throw blameDisk(error, clickhouse);
    throw new Error(`Cannot use the server of clickhouse.url (CLICKHOUSE_URL): ${messageOf(error)}`, { cause: error });
  });
}

/** Runs work on a database, migrated, and closes it afterwards. */
export async function withDatabase<Result>(
  config: Config,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { db, applied } = await openOrExplain(config);
  // A forgotten or mistyped --data would otherwise look like a database that has lost its rows.
  const isNew = !config.clickhouse.url && applied.some((name) => name.startsWith('0001'));
  if (isNew) note(`Created a new database in ${config.clickhouse.data}`);
  try {
    const result = await work(localServices({ config, db }));
    if (!config.clickhouse.url)
      await removeDeadParts(db).catch((error: unknown) =>
        note(`Old files of the database were not removed: ${messageOf(error)}`),
      );
    return result;
  } catch (error) {
    throw error instanceof UsageError ? error : blameDisk(error, config.clickhouse);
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
