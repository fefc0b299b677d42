import type { Command } from 'commander';
import { Courier } from '../../functions/alerts/courier.js';
import { deliver, sendNotice } from '../../functions/alerts/deliver.js';
import { append } from '../../functions/alerts/log.js';
import { forgetSubscriber, recordSubscribers } from '../../functions/alerts/subscribers.js';
import { UsageError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import { toIso } from '../../functions/platform/time.js';
import {
  deliveryState,
  destinationsOf,
  isPaused,
  readAlertLog,
  readPauses,
  readSubscribers,
} from '../../functions/queries/events-alerts.js';
import type { EventFacts } from '../../functions/queries/events-identity.js';
import { titleOf } from '../../functions/queries/claims/event.js';
import { readableTime } from '../../functions/queries/claims/format.js';
import { withServices } from '../open.js';
import { type Format, formatOption, limitOption, refuseUnknownSubcommand } from '../options.js';
import { printTable } from '../table.js';
import { counted, note, print, printJson } from '../terminal.js';

async function printState({ db, config }: Services, format: Format): Promise<void> {
  const state = await deliveryState(db, config);
  const oldest_undelivered = state.oldest_undelivered === null ? null : toIso(state.oldest_undelivered);
  const last_heartbeat = state.last_heartbeat === null ? null : toIso(state.last_heartbeat);
  if (format === 'json') return printJson([{ ...state, oldest_undelivered, last_heartbeat }]);
  const pause = state.paused ? (await readPauses(db)).at(-1) : undefined;
  if (pause) print(`Delivery is paused since ${readableTime(toIso(pause.from))}${pause.reason && `: ${pause.reason}`}`);
  else print('Delivery is on.');
  const configured = destinationsOf(config).map(({ name }) => name);
  const names = (await readSubscribers(db, config)).map(({ name }) =>
    configured.includes(name) ? name : `${name} (not configured here)`,
  );
  print(`Destinations: ${names.join(', ') || 'none, so alerts are only logged'}`);
  const oldest = oldest_undelivered ? `, the oldest of ${readableTime(oldest_undelivered)}` : '';
  print(`Undelivered: ${state.undelivered}${oldest}${pause ? ', and whatever is found during the pause' : ''}`);
  if (last_heartbeat) print(`The quietest destination has had nothing since ${readableTime(last_heartbeat)}.`);
}

async function printLog({ db }: Services, format: Format, limit: number): Promise<void> {
  const entries = (await readAlertLog(db, { limit })).map((entry) => ({
    ...entry,
    event: entry.event ? (JSON.parse(entry.event) as EventFacts) : null,
  }));
  if (format === 'json') return printJson(entries);
  if (entries.length === 0) return note('The alert log is empty.');
  printTable(
    ['Time', 'Entry', 'Event', 'To', 'Detail'],
    entries.map(({ logged_at, entry, event_id, destinations, detail, event }) => [
      readableTime(logged_at),
      entry,
      event_id,
      destinations.join(', '),
      detail || (event && titleOf(event)),
    ]),
  );
}

async function sendTests(services: Services): Promise<void> {
  const destinations = destinationsOf(services.config);
  if (destinations.length === 0) {
    throw new UsageError(
      services.config.alerts.log_only
        ? 'alerts.log_only is set, so nothing is sent'
        : 'No destination is configured. Set ALERTS_SLACK_WEBHOOK_URL or ALERTS_SNS_TOPIC_ARN, or [alerts] in the file',
    );
  }
  await recordSubscribers(services);
  const courier = new Courier(services);
  let failures = 0;
  for (const destination of destinations) {
    const lines = ['An operator asked for this message to check delivery. Nothing has happened.'];
    const outcome = await sendNotice(services, { destination, courier, entry: 'test', title: 'oonipipe test', lines });
    print(`${destination.name}: ${outcome.status === 'sent' ? 'sent' : outcome.detail}`);
    if (outcome.status !== 'sent') failures++;
  }
  if (failures > 0) throw new Error(`${counted(failures, 'destination')} did not accept the test`);
}

export function define(command: Command): void {
  const formatOf = (): Format => command.opts<{ format: Format }>().format;
  refuseUnknownSubcommand(command)
    .addOption(formatOption())
    .action(() => withServices(command, (services) => printState(services, formatOf())));

  command
    .command('pause')
    .description('hold all alerts until resumed; none is lost, however long it lasts')
    .option('--reason <text>', 'for the log', '')
    .action(({ reason }: { reason: string }) =>
      withServices(command, async (services) => {
        if (!(await isPaused(services.db))) await append(services, [{ entry: 'paused', detail: reason }]);
        print('Alerts are paused.');
      }),
    );

  command
    .command('resume')
    .description('let the next run send what was held')
    .action(() =>
      withServices(command, async (services) => {
        if (await isPaused(services.db)) await append(services, [{ entry: 'resumed' }]);
        print('Alerts are on. The next run, or `oonipipe alerts send`, delivers what was held.');
      }),
    );

  command
    .command('send')
    .description('announce and deliver now; not for a database that a deployed stack serves')
    .action(() =>
      withServices(command, async (services) => {
        if (await isPaused(services.db)) return print('Alerts are paused.');
        const { announced, sent, failed } = await deliver(services);
        print(`${counted(announced, 'alert')} logged, ${sent} sent`);
        if (failed > 0)
          throw new Error(
            `${counted(failed, 'alert')} could not be delivered; \`oonipipe alerts\` and its \`log\` say why`,
          );
      }),
    );

  command
    .command('forget')
    .description('stop queuing alerts for a destination that was removed from the settings on purpose')
    .argument('<name>', 'as `oonipipe alerts` lists it')
    .action((name: string) =>
      withServices(command, async (services) => {
        await forgetSubscriber(services, name.trim());
        print(`No more alerts are queued for ${name.trim()}.`);
      }),
    );

  command
    .command('log')
    .description('show what was announced and each attempt to deliver it')
    .addOption(limitOption('the latest entries').default(100))
    .action(({ limit }: { limit: number }) =>
      withServices(command, (services) => printLog(services, formatOf(), limit)),
    );

  command
    .command('test')
    .description('send a test message to every destination, even during a pause')
    .action(() => withServices(command, sendTests));
}
