import type { Command } from 'commander';
import { backUp } from '../../functions/backup/backup.js';
import { withServices } from '../open.js';
import { counted, note, print } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('[location]', 'a folder or s3://bucket/prefix (default: backup.location)')
    .action(async (location?: string) => {
      const { name, rows, pieces, pieces_written, pieces_mended, expired } = await withServices(command, backUp, {
        backup: { location },
      });
      print(`Backup ${name}: ${counted(rows, 'row')} in ${counted(pieces, 'file')}, of which ${pieces_written} new.`);
      if (expired > 0) note(`Removed ${counted(expired, 'earlier backup')}, as retention.backup_days has it.`);
      if (pieces_mended > 0) note(`Wrote ${counted(pieces_mended, 'damaged file')} again.`);
    });
}
