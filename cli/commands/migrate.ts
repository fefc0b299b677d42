import type { Command } from 'commander';
import { configOf, openOrExplain } from '../open.js';
import { print } from '../terminal.js';

export function define(command: Command): void {
  command.action(async () => {
    const { db, applied } = await openOrExplain(configOf(command));
    await db.close();
    for (const name of applied) print(`Applied ${name}`);
    print('The database is up to date.');
  });
}
