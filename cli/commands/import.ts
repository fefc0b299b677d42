import type { Command } from 'commander';
import { z } from 'zod';
import { importDatabase } from '../../functions/import/import.js';
import { type Kind, KINDS } from '../../functions/import/tables.js';
import { rangeOf } from '../../functions/platform/scope.js';
import { toIso } from '../../functions/platform/time.js';
import { withServices } from '../open.js';
import { checkRange, listOption, type RangeFlags, timeOption } from '../options.js';
import { counted, note, print } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<database>', "the database that holds OONI's tables, on the same server")
    .addOption(timeOption('--from <time>', 'the first day to copy, by when measurements started (default: all)'))
    .addOption(timeOption('--to <time>', 'the first moment left out; a day that it cuts is copied whole'))
    .addOption(listOption('--only <kinds>', `some of ${KINDS.join(', ')} (default: all)`, z.enum(KINDS)))
    .option('--again', 'also copy the days that are done')
    .action(async (database: string, flags: RangeFlags & { only?: Kind[]; again?: boolean }) => {
      checkRange(flags);
      const tables = await withServices(command, ({ db }) =>
        importDatabase(db, {
          database,
          range: rangeOf(flags),
          kinds: flags.only?.length ? flags.only : KINDS,
          again: flags.again ?? false,
          onDay: (table, { day, n_rows }) => note(`${table} ${toIso(day).slice(0, 10)}: ${counted(n_rows, 'row')}`),
        }),
      );
      for (const { table, found, days, rows, days_before } of tables) {
        const copied = `${counted(rows, 'row')} of ${counted(days, 'day')}; ${counted(days_before, 'day')} done before`;
        print(`${table}: ${found ? copied : `not in ${database}`}`);
      }
      if (tables.some(({ table, days }) => table === 'analysis_web_measurement' && days > 0))
        print('To find events in these judgments now, run: oonipipe detect');
    });
}
