import type { Command } from 'commander';
import { z } from 'zod';
import { asn as asnSchema } from '../functions/api/parameters.js';
import { countrySchema, targetSchema } from '../functions/platform/config-schema.js';
import type { EventFilter } from '../functions/queries/events.js';
import { EVENT_KINDS } from '../rules/event-kinds.js';
import { checkRange, limitOption, listOption, type RangeFlags, timeOption } from './options.js';

export interface FilterFlags extends RangeFlags {
  readonly cc?: string[];
  readonly kind?: string[];
  readonly status?: string[];
  readonly category?: string[];
  readonly target?: string[];
  readonly asn?: number[];
  readonly limit?: number;
}

const word = z.string().trim();
const oneOf = (words: readonly string[]): z.ZodType => word.toLowerCase().pipe(z.enum(words));

/** The options by which both events and blocks are chosen. */
export function addFilterOptions(command: Command, statuses: readonly string[]): Command {
  return command
    .addOption(listOption('--cc <codes>', 'only these countries', countrySchema))
    .addOption(listOption('--kind <kinds>', `only these of: ${EVENT_KINDS.join(', ')}`, oneOf(EVENT_KINDS)))
    .addOption(listOption('--status <statuses>', `only these of: ${statuses.join(', ')}`, oneOf(statuses)))
    .addOption(listOption('--category <codes>', 'only these test-list categories, such as NEWS', word.toUpperCase()))
    .addOption(
      listOption('--target <names>', 'only these hostnames or apps, each with its whole service', targetSchema),
    )
    .addOption(listOption('--asn <numbers>', 'only these networks', asnSchema))
    .addOption(timeOption('--from <time>', 'only those that lasted beyond this time'))
    .addOption(timeOption('--to <time>', 'only those that began before this time'))
    .addOption(limitOption('at most this many, the latest first'));
}

export function filterOf({ cc, kind, status, category, target, asn, from, to, limit }: FilterFlags): EventFilter {
  checkRange({ from, to });
  return {
    countries: cc,
    kinds: kind,
    statuses: status,
    categories: category,
    targets: target,
    asns: asn,
    from,
    to,
    limit,
  };
}
