import type { Command } from 'commander';
import { windowsOf } from '../../functions/ledger/calendar.js';
import { surveyHours } from '../../functions/ledger/hours.js';
import { isTheWriter, LEFT_TO_THE_STACK } from '../../functions/ledger/writer.js';
import type { Services } from '../../functions/platform/services.js';
import { ALL_TIME } from '../../functions/platform/time.js';
import { closeWindow } from '../../functions/scheduling/close-window.js';
import type { WindowState } from '../../functions/scheduling/window-state.js';
import { runDetection } from '../local/pipeline.js';
import { withServices } from '../open.js';
import { checkRange, type RangeFlags, timeOption } from '../options.js';
import { progressBar } from '../progress.js';
import { counted, print } from '../terminal.js';

async function printOutcome(services: Services, { detect, fold, gate, deliver }: WindowState): Promise<void> {
  print(`${counted(detect.done, 'day')} examined, with ${counted(detect.changepoints, 'changepoint')}`);
  if (!(await isTheWriter(services))) return print(LEFT_TO_THE_STACK);
  print(`${counted(fold.events, 'event')}, ${fold.changed} new or changed`);
  const held = deliver.failed > 0 ? `, ${deliver.failed} to be tried again` : '';
  if (gate.paused) print('Alerts are paused');
  else if (deliver.rounds > 0) print(`${counted(deliver.announced, 'alert')} logged, ${deliver.done} sent${held}`);
}

export function define(command: Command): void {
  command
    .addOption(timeOption('--from <time>', 'the first day to examine, by when measurements started (default: all)'))
    .addOption(timeOption('--to <time>', 'the first moment left out; a day that it cuts is examined whole'))
    .option('--no-alerts', 'leave announcing and sending to the next run')
    .action(async (flags: RangeFlags & { alerts: boolean }) => {
      checkRange(flags);
      await withServices(command, async (services) => {
        const range = { from: flags.from ?? ALL_TIME.from, to: flags.to ?? ALL_TIME.to };
        // Rows may have been imported, changed or deleted by hand, in any hour that these days look back on.
        await surveyHours(services.db, windowsOf(range));
        const bar = progressBar();
        const state = await runDetection(
          { ...services, progress: bar.report },
          { range, alerts: flags.alerts },
        ).finally(bar.stop);
        await printOutcome(services, state);
        closeWindow(state);
      });
    });
}
