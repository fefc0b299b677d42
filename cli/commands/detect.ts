import { type Command, Option } from 'commander';
import { thresholdsSchema } from '../../functions/ledger/overrides.js';
import { isTheWriter, LEFT_TO_THE_STACK } from '../../functions/ledger/writer.js';
import { readToml } from '../../functions/platform/config.js';
import { UsageError } from '../../functions/platform/errors.js';
import { rangeOf } from '../../functions/platform/scope.js';
import type { Services } from '../../functions/platform/services.js';
import { closeWindow } from '../../functions/scheduling/close-window.js';
import type { WindowState } from '../../functions/scheduling/window-state.js';
import { detect, prepareDetection, tryDetection } from '../detect.js';
import { readEventLabels } from '../evaluate/labels.js';
import { withServices } from '../open.js';
import { checkRange, type Format, formatOption, type RangeFlags, timeOption } from '../options.js';
import { printEventChanges } from '../print-changes.js';
import { progressBar } from '../progress.js';
import { counted, print, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly alerts: boolean;
  readonly dryRun?: boolean;
  readonly overrides?: string;
  readonly labels?: string;
  /** Only records the thresholds. `--remote` asks for this, and then has the stack's workflow do the rest. */
  readonly prepare?: boolean;
  readonly format: Format;
}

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
    .option('--overrides <file>', 'a TOML file of thresholds, which these days then keep; an empty one resets them')
    .option('--dry-run', 'show which events would appear, change or go, and change nothing')
    .option('--labels <file>', "with --dry-run: the labels to score against (default: the reviewers' marks)")
    .addOption(new Option('--prepare').hideHelp())
    .addOption(formatOption())
    .action(async (flags: Flags) => {
      checkRange(flags);
      if (flags.labels !== undefined && !flags.dryRun)
        throw new UsageError('--labels needs --dry-run. `oonipipe evaluate` scores the events as they are');
      const thresholds = flags.overrides === undefined ? undefined : readToml(flags.overrides, thresholdsSchema);
      const request = { range: rangeOf(flags), thresholds, alerts: flags.alerts };
      const labels = await readEventLabels(flags.labels);
      await withServices(command, async (opened) => {
        if (flags.prepare) return prepareDetection(opened, request);
        const bar = progressBar();
        const services = { ...opened, progress: bar.report };
        if (flags.dryRun) {
          const changes = await tryDetection(services, request, labels).finally(bar.stop);
          return flags.format === 'json' ? printJson([changes]) : printEventChanges(changes, true);
        }
        const state = await detect(services, request).finally(bar.stop);
        if (flags.format === 'text') await printOutcome(services, state);
        const summary = closeWindow(state);
        if (flags.format === 'json') printJson([summary]);
      });
    });
}
