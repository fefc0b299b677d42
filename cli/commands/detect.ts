import type { Command } from 'commander';
import { deliver } from '../../functions/alerts/deliver.js';
import { detect } from '../../functions/detection/detect.js';
import { fold } from '../../functions/detection/events/fold.js';
import { windowsOf } from '../../functions/ledger/calendar.js';
import { surveyHours } from '../../functions/ledger/hours.js';
import { isTheWriter, LEFT_TO_THE_STACK } from '../../functions/ledger/writer.js';
import type { Services } from '../../functions/platform/services.js';
import { ALL_TIME, type TimeRange } from '../../functions/platform/time.js';
import { isPaused } from '../../functions/queries/events-alerts.js';
import { withServices } from '../open.js';
import { checkRange, type RangeFlags, timeOption } from '../options.js';
import { progressBar } from '../progress.js';
import { counted, print } from '../terminal.js';

async function detectAll(
  services: Services,
  range: TimeRange,
): Promise<{ days: number; changepoints: number; failed: number }> {
  // Rows may have been imported, changed or deleted by hand, in any hour that these days look back on.
  await surveyHours(services.db, windowsOf(range));
  const bar = progressBar();
  const total = { days: 0, changepoints: 0 };
  try {
    for (;;) {
      const round = await detect({ ...services, progress: bar.report }, range);
      total.days += round.days;
      total.changepoints += round.changepoints;
      if (round.remaining === 0) return { ...total, failed: round.failed };
    }
  } finally {
    bar.stop();
  }
}

async function foldAndDeliver(services: Services, sendsAlerts: boolean): Promise<void> {
  const { events, changed } = await fold(services.db);
  print(`${counted(events, 'event')}, ${changed} new or changed`);
  if (await isPaused(services.db)) print('Alerts are paused');
  else if (sendsAlerts) {
    const alerts = await deliver(services);
    const held = alerts.failed > 0 ? `, ${alerts.failed} to be tried again` : '';
    print(`${counted(alerts.announced, 'alert')} logged, ${alerts.sent} sent${held}`);
  }
}

export function define(command: Command): void {
  command
    .addOption(timeOption('--from <time>', 'the first day to examine, by when measurements started (default: all)'))
    .addOption(timeOption('--to <time>', 'the first moment left out; a day that it cuts is examined whole'))
    .option('--no-alerts', 'leave announcing and sending to the next run')
    .action(async (flags: RangeFlags & { alerts: boolean }) => {
      checkRange(flags);
      await withServices(command, async (services) => {
        const { days, changepoints, failed } = await detectAll(services, {
          from: flags.from ?? ALL_TIME.from,
          to: flags.to ?? ALL_TIME.to,
        });
        print(`${counted(days, 'day')} examined, with ${counted(changepoints, 'changepoint')}`);
        if (await isTheWriter(services)) await foldAndDeliver(services, flags.alerts);
        else print(LEFT_TO_THE_STACK);
        if (failed > 0) {
          throw new Error(`${counted(failed, 'day')} failed. \`oonipipe status\` has the causes`);
        }
      });
    });
}
