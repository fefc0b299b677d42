import type { Command } from 'commander';
import type { Database } from '../../functions/platform/database/database.js';
import { type Event, findEvent, listEvents, markEvent } from '../../functions/queries/events.js';
import { EVENT_STATUSES } from '../../rules/event-kinds.js';
import { addFilterOptions, type FilterFlags, filterOf } from '../event-filter.js';
import { addMarkCommand } from '../mark.js';
import { withServices } from '../open.js';
import { type Format, formatOption, refuseUnknownSubcommand } from '../options.js';
import { printEvent, printEvents } from '../print-events.js';
import { printJson } from '../terminal.js';

async function requireEvent(db: Database, id: string): Promise<Event> {
  const event = await findEvent(db, id.trim());
  if (!event) throw new Error(`There is no event ${id}. \`oonipipe events\` lists them`);
  return event;
}

export function define(command: Command): void {
  addFilterOptions(refuseUnknownSubcommand(command), EVENT_STATUSES)
    .addOption(formatOption())
    .action(async (flags: FilterFlags & { format: Format }) => {
      const filter = filterOf(flags);
      const events = await withServices(command, ({ db }) => listEvents(db, filter));
      (flags.format === 'json' ? printJson : printEvents)(events);
    });

  command
    .command('show')
    .description('describe one event, with its witnesses and alerts')
    .argument('<id>', 'its id, or one under which it was announced')
    .action((id: string) =>
      withServices(command, async ({ db }) => {
        const event = await requireEvent(db, id);
        if (command.opts().format === 'json') printJson([event]);
        else await printEvent(db, event);
      }),
    );

  addMarkCommand(command, {
    noun: 'an event',
    id: 'its id, or one under which it was announced',
    async record(db, id, word) {
      const event = await requireEvent(db, id);
      await markEvent(db, event, word);
      return event.event_id;
    },
  });
}
