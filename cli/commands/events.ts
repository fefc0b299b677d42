import { Argument, type Command } from 'commander';
import { z } from 'zod';
import { asn as asnSchema } from '../../functions/api/parameters.js';
import { countrySchema, targetSchema } from '../../functions/platform/config-schema.js';
import type { Database } from '../../functions/platform/database/database.js';
import { type Event, type EventFilter, findEvent, listEvents, markEvent } from '../../functions/queries/events.js';
import { EVENT_KINDS, EVENT_STATUSES } from '../../functions/queries/events-kinds.js';
import { siteOf } from '../../rules/targets.js';
import { withServices } from '../open.js';
import {
  checkRange,
  type Format,
  formatOption,
  limitOption,
  listOption,
  type RangeFlags,
  refuseUnknownSubcommand,
  timeOption,
} from '../options.js';
import { printEvent, printEvents } from '../print-events.js';
import { print, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly cc?: string[];
  readonly kind?: string[];
  readonly status?: string[];
  readonly category?: string[];
  readonly target?: string[];
  readonly asn?: number[];
  readonly limit?: number;
  readonly format: Format;
}

const word = z.string().trim();
const oneOf = (words: readonly string[]): z.ZodType => word.toLowerCase().pipe(z.enum(words));

function filterOf({ cc, kind, status, category, target, asn, from, to, limit }: Flags): EventFilter {
  // As in a subscription, a hostname stands for its whole site.
  const targets = target?.map((name) => (name.includes('/') ? name : siteOf(name)));
  return { countries: cc, kinds: kind, statuses: status, categories: category, targets, asns: asn, from, to, limit };
}

async function requireEvent(db: Database, id: string): Promise<Event> {
  const event = await findEvent(db, id.trim());
  if (!event) throw new Error(`There is no event ${id}. \`oonipipe events\` lists them`);
  return event;
}

export function define(command: Command): void {
  refuseUnknownSubcommand(command)
    .addOption(listOption('--cc <codes>', 'only these countries', countrySchema))
    .addOption(listOption('--kind <kinds>', `only these of: ${EVENT_KINDS.join(', ')}`, oneOf(EVENT_KINDS)))
    .addOption(listOption('--status <statuses>', `only these of: ${EVENT_STATUSES.join(', ')}`, oneOf(EVENT_STATUSES)))
    .addOption(listOption('--category <codes>', 'only these test-list categories, such as NEWS', word.toUpperCase()))
    .addOption(listOption('--target <names>', 'only these hostnames, sites or apps', targetSchema))
    .addOption(listOption('--asn <numbers>', 'only these networks', asnSchema))
    .addOption(timeOption('--from <time>', 'only events that lasted beyond this time'))
    .addOption(timeOption('--to <time>', 'only events that began before this time'))
    .addOption(limitOption('at most this many, the latest first'))
    .addOption(formatOption())
    .action(async (flags: Flags) => {
      checkRange(flags);
      const events = await withServices(command, ({ db }) => listEvents(db, filterOf(flags)));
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

  command
    .command('mark')
    .description('record that an event is confirmed or false; the mark survives any rebuild')
    .argument('<id>', 'its id, or one under which it was announced')
    .addArgument(new Argument('<mark>', 'none takes a mark back').choices(['confirmed', 'false', 'none']))
    .option('--note <text>', 'why', '')
    .action((id: string, mark: string, flags: { note: string }) =>
      withServices(command, async ({ db }) => {
        const event = await requireEvent(db, id);
        await markEvent(db, event, { mark: mark === 'none' ? '' : mark, note: flags.note });
        print(`${event.event_id} is ${mark === 'none' ? 'no longer marked' : `marked ${mark}`}`);
      }),
    );
}
