import { userInfo } from 'node:os';
import { Argument, type Command } from 'commander';
import { deliver } from '../functions/alerts/deliver.js';
import { isTheWriter } from '../functions/ledger/writer.js';
import { parseOrExplain } from '../functions/platform/config.js';
import type { Database } from '../functions/platform/database/database.js';
import type { Services } from '../functions/platform/services.js';
import { destinationsOf, isPaused } from '../functions/queries/events-alerts.js';
import { type NewMark, newMarkSchema } from '../functions/queries/marks.js';
import { MARK_CHOICES } from '../rules/marks.js';
import { withServices } from './open.js';
import { counted, note, print } from './terminal.js';

interface Markable {
  readonly noun: string;
  readonly id: string;
  /** It returns the name of what was marked. */
  record(db: Database, id: string, mark: NewMark): Promise<string>;
}

export async function sendAlertsOfMarks(services: Services): Promise<void> {
  const { db, config } = services;
  if (destinationsOf(config).length === 0 || (await isPaused(db)) || !(await isTheWriter(services)))
    return note('If that calls for an alert or a correction, the next delivery sends it.');
  const { sent, failed } = await deliver(services);
  note(`${counted(sent, 'message')} sent${failed > 0 ? `, ${failed} to be tried again` : ''}`);
}

/** A container may run under a user id that has no name. */
export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return 'operator';
  }
}

export function addMarkCommand(command: Command, { noun, id, record }: Markable): void {
  command
    .command('mark')
    .description(`record a reviewer's mark on ${noun}, and send the alert that follows; it survives any rebuild`)
    .argument('<id>', id)
    .addArgument(new Argument('<mark>', 'none takes a mark back').choices(MARK_CHOICES))
    .option('--note <text>', 'why; it is public, and goes out with an alert', '')
    .option('--private-note <text>', 'what only other reviewers may read', '')
    .option('--author <name>', 'who says so; only reviewers see it', userName())
    .action((given: string, mark: string, flags: { note: string; privateNote: string; author: string }) => {
      const { note, privateNote: private_note, author } = flags;
      const newMark = parseOrExplain(newMarkSchema, { mark, note, private_note, author }, 'The mark');
      return withServices(command, async (services) => {
        const name = await record(services.db, given, newMark);
        print(`${name} is ${mark === 'none' ? 'no longer marked' : `marked ${mark}`}`);
        await sendAlertsOfMarks(services);
      });
    });
}
