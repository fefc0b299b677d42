import type { Command } from 'commander';
import { restore } from '../../functions/backup/restore.js';
import { withServices } from '../open.js';
import { printTable } from '../table.js';
import { print } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('[location]', 'a folder or s3://bucket/prefix (default: backup.location)')
    .option('--backup <name>', 'which backup (default: the newest, with any from before a loss that it lacks)')
    .action(async (location: string | undefined, flags: { backup?: string }) => {
      const { name, earlier, rows } = await withServices(command, (services) => restore(services, flags.backup), {
        backup: { location },
      });
      printTable(['Table', 'Rows'], Object.entries(rows));
      if (earlier.length > 0)
        print(`The newest backup was made after a loss, so ${earlier.join(' and ')} from before it was restored too.`);
      print(`Restored ${name}. Rebuild the rest with \`oonipipe run\` or \`oonipipe backfill\`.`);
    });
}
