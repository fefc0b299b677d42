import type { Command } from 'commander';
import { awaitedObjects } from '../../functions/ledger/verify/observations.js';
import { describeLosses, type Verification, verify } from '../../functions/ledger/verify/verify.js';
import { withServices } from '../open.js';
import { type Format, formatOption } from '../options.js';
import { printTable } from '../table.js';
import { counted, print, printJson, tallyText } from '../terminal.js';

const EXAMPLES = 20;

interface Report extends Verification {
  readonly awaited: Awaited<ReturnType<typeof awaitedObjects>>;
}

function report({ objects, hours, losses, doubts, detached, awaited }: Report, repair: boolean): void {
  print(
    `Checked ${counted(objects, 'object')} and ${counted(hours, 'hour')}: ${describeLosses({ losses }) || 'no row is missing'}.`,
  );
  if (losses.length > 0) {
    const rows = losses.slice(0, EXAMPLES).map(({ tier, unit, missing }) => [tier, unit, tallyText(missing)]);
    printTable(['Tier', 'Where', 'Rows missing'], rows);
  }
  if (losses.length > EXAMPLES) print(`--format json lists the other ${losses.length - EXAMPLES}.`);
  if (detached.count > 0)
    print(
      `ClickHouse has ${counted(detached.count, 'detached part')}, of ${detached.tables.join(', ')}. See lost-rows in docs/runbook.md.`,
    );
  if (doubts.length > 0) {
    print(
      `${counted(doubts.length, 'object')} cannot be checked, since their reads left no receipts.` +
        (repair ? '' : ' --repair has them read again.'),
    );
  }
  if (awaited.objects > awaited.overwritten)
    print(`Waiting to be read again: ${counted(awaited.objects - awaited.overwritten, 'object')}.`);
  if (awaited.overwritten > 0)
    print(
      `Overwritten since they were read, so their lost rows cannot come back: ${counted(awaited.overwritten, 'object')}.`,
    );
  if (repair && losses.length + doubts.length > 0)
    print('These are now stale. Repeat the `oonipipe run` or `backfill` that loaded them, and it does only these.');
}

export function define(command: Command): void {
  command
    .option('--repair', 'mark whatever lacks rows as stale, so that the next run does it again')
    .addOption(formatOption())
    .action(async ({ repair = false, format }: { repair?: boolean; format: Format }) => {
      const result = await withServices(command, async (services) => ({
        ...(await verify(services, { repair })),
        awaited: await awaitedObjects(services.db),
      }));
      if (format === 'json') printJson([result]);
      else report(result, repair);
      if (result.losses.length > 0 && !repair)
        throw new Error('The tables lack rows that the ledger counts. Run `oonipipe verify --repair`');
    });
}
