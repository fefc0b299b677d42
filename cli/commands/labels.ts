import type { Command } from 'commander';
import { exportLabels } from '../../functions/queries/labels.js';
import { withServices } from '../open.js';
import { print } from '../terminal.js';

export function define(command: Command): void {
  command.action(async () => {
    const labels = await withServices(command, ({ db, now }) => exportLabels(db, now()));
    for (const line of JSON.stringify(labels, null, 2).split('\n')) print(line);
  });
}
