import type { Command } from 'commander';
import { toCsv } from '../../functions/api/csv.js';
import { blockFilters, filterOf } from '../../functions/api/list-filter.js';
import { findBlock, listBlocks, markBlock } from '../../functions/queries/blocks.js';
import { BLOCK_STATUSES } from '../../rules/event-kinds.js';
import { addFilterOptions, collect, type FilterFlags, parseFilters } from '../event-filter.js';
import { addMarkCommand } from '../mark.js';
import { withServices } from '../open.js';
import { formatOption, refuseUnknownSubcommand } from '../options.js';
import { printBlocks } from '../print-events.js';
import { printJson } from '../terminal.js';

interface Flags extends FilterFlags {
  readonly format: 'text' | 'json' | 'csv';
}

export function define(command: Command): void {
  addFilterOptions(refuseUnknownSubcommand(command), BLOCK_STATUSES)
    .option('--mechanism <names>', 'only these, such as tls.reset.sni', collect)
    .addOption(formatOption({ csv: true }))
    .action(async (flags: Flags) => {
      const asked = parseFilters(blockFilters, flags);
      const blocks = await withServices(command, async ({ db }) =>
        listBlocks(db, { ...(await filterOf(db, asked)), mechanisms: asked.mechanism, limit: flags.limit }),
      );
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
