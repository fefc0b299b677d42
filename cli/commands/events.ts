import { Argument, type Command } from 'commander';
import { z } from 'zod';
import { parseOrExplain } from '../../functions/platform/config.js';
import { countrySchema } from '../../functions/platform/config-schema.js';
import type { Database } from '../../functions/platform/database/database.js';
import { type Event, findEvent, listEvents, markEvent } from '../../functions/queries/events.js';
import { EVENT_KINDS, EVENT_STATUSES } from '../../functions/queries/events-kinds.js';
import { printEvent, printEvents } from '../print-events.js';
import { withServices } from '../open.js';
import { checkRange, type Format, formatOption, listOption, type RangeFlags, timeOption } from '../options.js';
import { print, printJson } from '../terminal.js';

const word = z.string().trim();
const filterSchema = z.object({
  cc: z.array(countrySchema).optional(),
  kind: z.array(word.toLowerCase().pipe(z.enum(EVENT_KINDS))).optional(),
  status: z.array(word.toLowerCase().pipe(z.enum(EVENT_STATUSES))).optional(),
  category: z.array(word.toUpperCase()).optional(),
  target: z.array(word.toLowerCase()).optional(),
  asn: z
    .array(
      word
        .regex(/^(AS)?\d{1,10}$/i, 'a network is a number, like AS20294')
        .transform((asn) => Number(asn.replace(/^AS/i, '')))
        .pipe(z.uint32()),
    )
    .optional(),
  limit: z.coerce.number().pipe(z.uint32()).optional(),
});

async function requireEvent(db: Database, id: string): Promise<Event> {
  const event = await findEvent(db, id.trim());
  if (!event) throw new Error(`There is no event ${id}. "oonipipe events" lists them`);
  return event;
}

export function define(command: Command): void {
  command
    .addOption(listOption('--cc <codes>', 'only these countries'))
    .addOption(listOption('--kind <kinds>', `only these of: ${EVENT_KINDS.join(', ')}`))
    .addOption(listOption('--status <statuses>', `only these of: ${EVENT_STATUSES.join(', ')}`))
    .addOption(listOption('--category <codes>', 'only these test-list categories, such as NEWS'))
    .addOption(listOption('--target <names>', 'only these hostnames, sites or apps'))
    .addOption(listOption('--asn <numbers>', 'only these networks'))
    .addOption(timeOption('--from <time>', 'only events that lasted beyond this time'))
    .addOption(timeOption('--to <time>', 'only events that began before this time'))
    .option('--limit <count>', 'at most this many, the latest first')
    .addOption(formatOption())
    .action(async (flags: RangeFlags & { format: Format }) => {
      checkRange(flags);
      const { cc, kind, status, category, target, asn, limit } = parseOrExplain(filterSchema, flags, 'The filter');
      const filter = { countries: cc, kinds: kind, statuses: status, categories: category, targets: target, asns: asn };
      const events = await withServices(command, ({ db }) =>
        listEvents(db, { ...filter, from: flags.from, to: flags.to, limit }),
      );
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
