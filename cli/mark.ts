import { Argument, type Command } from 'commander';
import { deliver } from '../functions/alerts/deliver.js';
import { isTheWriter } from '../functions/ledger/writer.js';
import type { Database } from '../functions/platform/database/database.js';
import type { Services } from '../functions/platform/services.js';
import { destinationsOf, isPaused } from '../functions/queries/events-alerts.js';
import { withServices } from './open.js';
import { counted, note, print } from './terminal.js';

interface Markable {
  readonly noun: string;
  readonly id: string;
  /** It returns the name of what was marked. */
  record(db: Database, id: string, word: { mark: string; note: string }): Promise<string>;
}

async function sendCorrections(services: Services): Promise<void> {
  const { db, config } = services;
  if (destinationsOf(config).length === 0 || (await isPaused(db)) || !(await isTheWriter(services)))
    return note('If that changes what was announced, the next delivery sends a correction.');
  const { sent, failed } = await deliver(services);
  note(`${counted(sent, 'message')} sent${failed > 0 ? `, ${failed} to be tried again` : ''}`);
}

export function addMarkCommand(command: Command, { noun, id, record }: Markable): void {
  command
    .command('mark')
    .description(`record that ${noun} is confirmed or false, and correct what was announced; it survives any rebuild`)
    .argument('<id>', id)
    .addArgument(new Argument('<mark>', 'none takes a mark back').choices(['confirmed', 'false', 'none']))
    .option('--note <text>', 'why; it is public, and goes out with a correction', '')
    .action((given: string, mark: string, flags: { note: string }) =>
      withServices(command, async (services) => {
        const name = await record(services.db, given, { mark: mark === 'none' ? '' : mark, note: flags.note });
        print(`${name} is ${mark === 'none' ? 'no longer marked' : `marked ${mark}`}`);
        await sendCorrections(services);
      }),
    );
}
