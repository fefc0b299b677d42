import type { Command } from 'commander';
import { backUp } from '../../functions/backup/backup.js';
import { withServices } from '../open.js';
import { counted, print } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('[location]', 'a folder or s3://bucket/prefix (default: backup.location)')
    .action(async (location?: string) => {
      const { name, rows, pieces, pieces_written } = await withServices(command, backUp, { backup: { location } });
      print(`Backup ${name}: ${counted(rows, 'row')} in ${counted(pieces, 'file')}, of which ${pieces_written} new.`);
    });
}
