import type { Command } from 'commander';
import { z } from 'zod';
import { toCsv } from '../../functions/api/csv.js';
import { findBlock, listBlocks, markBlock } from '../../functions/queries/blocks.js';
import { BLOCK_STATUSES } from '../../rules/event-kinds.js';
import { addFilterOptions, type FilterFlags, filterOf } from '../event-filter.js';
import { addMarkCommand } from '../mark.js';
import { withServices } from '../open.js';
import { choiceOption, listOption, refuseUnknownSubcommand } from '../options.js';
import { printBlocks } from '../print-events.js';
import { printJson } from '../terminal.js';

interface Flags extends FilterFlags {
  readonly mechanism?: string[];
  readonly format: 'text' | 'json' | 'csv';
}

export function define(command: Command): void {
  addFilterOptions(refuseUnknownSubcommand(command), BLOCK_STATUSES)
    .addOption(listOption('--mechanism <names>', 'only these, such as tls.reset.sni', z.string().trim().toLowerCase()))
    .addOption(choiceOption('--format <format>', 'how to print', ['text', 'json', 'csv']).default('text'))
    .action(async (flags: Flags) => {
      const filter = { ...filterOf(flags), mechanisms: flags.mechanism };
      const blocks = await withServices(command, ({ db }) => listBlocks(db, filter));
      if (flags.format === 'csv') process.stdout.write(toCsv(blocks));
      else (flags.format === 'json' ? printJson : printBlocks)(blocks);
    });

  addMarkCommand(command, {
    noun: 'a block',
    id: 'its id, as `oonipipe blocks` lists it',
    async record(db, id, word) {
      const block = await findBlock(db, id.trim());
      if (!block) throw new Error(`There is no block ${id}. \`oonipipe blocks\` lists them`);
      await markBlock(db, block, word);
      return `The block of ${block.input || block.target || 'everything'} on AS${block.probe_asn}`;
    },
  });
}
