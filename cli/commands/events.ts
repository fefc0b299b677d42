import type { Command } from 'commander';
import { eventFilters, filterOf } from '../../functions/api/list-filter.js';
import type { Database } from '../../functions/platform/database/database.js';
import { type Event, findEvent, markEvent } from '../../functions/queries/events.js';
import { chooseEvents, EVENT_STATES } from '../../functions/queries/events-chosen.js';
import { withContext } from '../../functions/queries/events-context.js';
import { addFilterOptions, type FilterFlags, parseFilters } from '../event-filter.js';
import { addMarkCommand } from '../mark.js';
import { withServices } from '../open.js';
import { type Format, formatOption, refuseUnknownSubcommand } from '../options.js';
import { printEvent, printEvents, printEventsAsJson } from '../print-events.js';

async function requireEvent(db: Database, id: string): Promise<Event> {
  const event = await findEvent(db, id.trim());
  if (!event) throw new Error(`There is no event ${id}. \`oonipipe events\` lists them`);
  return event;
}

export function define(command: Command): void {
  addFilterOptions(refuseUnknownSubcommand(command), Object.keys(EVENT_STATES))
    .addOption(formatOption())
    .action(async (flags: FilterFlags & { format: Format }) => {
      const asked = parseFilters(eventFilters, flags);
      const events = await withServices(command, async ({ db }) => {
        const chosen = await chooseEvents(db, { ...(await filterOf(db, asked)), limit: flags.limit });
        return withContext(
          db,
          chosen.map(({ whole }) => whole),
        );
      });
      (flags.format === 'json' ? printEventsAsJson : printEvents)(events);
    });

  command
    .command('show')
    .description('describe one event, with its witnesses and alerts')
    .argument('<id>', 'its id, or one under which it was announced')
    .action((id: string) =>
      withServices(command, async ({ db }) => {
        const event = await requireEvent(db, id);
        if (command.opts().format === 'json') printEventsAsJson(await withContext(db, [event]));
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
