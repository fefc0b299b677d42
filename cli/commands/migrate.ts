import type { Command } from 'commander';
import { openMigrated } from '../../functions/platform/database/migrate.js';
import { configOf } from '../open.js';
import { print } from '../terminal.js';

export function define(command: Command): void {
  command.action(async () => {
    const { db, applied } = await openMigrated(configOf(command).clickhouse);
    await db.close();
    for (const name of applied) print(`Applied ${name}`);
    print('The database is up to date.');
  });
}
