import type { Command } from 'commander';
import { resolveSites } from '../../functions/api/site-filter.js';
import { parseOrExplain } from '../../functions/platform/config.js';
import { countrySchema } from '../../functions/platform/config-schema.js';
import type { Seconds } from '../../functions/platform/time.js';
import { whyTables } from '../../functions/queries/claims/why.js';
import { nameIn } from '../../functions/queries/typed-names.js';
import { readWhy } from '../../functions/queries/why.js';
import { withServices } from '../open.js';
import { type Format, formatOption, timeOption } from '../options.js';
import { printTable } from '../table.js';
import { note, print, printJson } from '../terminal.js';

const MOST_ROWS = 20;

export function define(command: Command): void {
  command
    .argument('<cc>', 'the country, like KE')
    .argument('<site>', 'a hostname, URL or app, which stands for its whole service', nameIn)
    .addOption(timeOption('--at <time>', 'an hour, or a whole day (default: now)'))
    .addOption(formatOption())
    .action(async (code: string, site: string, { at, format }: { at?: Seconds; format: Format }) => {
      const probe_cc = parseOrExplain(countrySchema, code, 'The country');
      const why = await withServices(command, async ({ db, now }) =>
        readWhy(db, { probe_cc, sites: await resolveSites(db, site), at: at ?? now() }),
      );
      if (why.is_stale) note('The data of that day has changed since it was examined. Run `oonipipe detect`.');
      if (format === 'json') return printJson([why]);
      for (const { label, note: text, head, rows } of whyTables(why)) {
        print(`${label}. ${text}`);
        printTable(head, rows.slice(0, MOST_ROWS));
        if (rows.length > MOST_ROWS) print(`${rows.length - MOST_ROWS} more rows are in --format json.`);
      }
      if (why.block) print(`Event: ${why.block.event_id}`);
      print(why.sentence);
    });
}
