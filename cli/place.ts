import type { Command } from 'commander';
import type { Place } from '../functions/api/findings.js';
import { periodOf } from '../functions/api/latest-days.js';
import { BadParameter } from '../functions/api/route.js';
import { parseOrExplain } from '../functions/platform/config.js';
import { countrySchema } from '../functions/platform/config-schema.js';
import { UsageError } from '../functions/platform/errors.js';
import type { Services } from '../functions/platform/services.js';
import type { TimeRange } from '../functions/platform/time.js';
import { checkRange, type RangeFlags, timeOption } from './options.js';

export function addPeriod(command: Command, days: number): Command {
  return command
    .addOption(
      timeOption('--from <time>', `the first moment (default: the ${days} days that end with the newest data)`),
    )
    .addOption(timeOption('--to <time>', 'the first moment left out'));
}

/** The argument and options by which a country and a period are chosen. */
export function addPlace(command: Command): Command {
  return addPeriod(command.argument('<cc>', 'the country, like KE'), 30);
}

export function chosenPeriod(
  services: Services,
  countries: readonly string[],
  flags: RangeFlags,
  days: number,
): Promise<TimeRange> {
  checkRange(flags);
  return periodOf(services, { probe_cc: countries, since: flags.from, until: flags.to }, days).catch(
    (error: unknown) => {
      throw error instanceof BadParameter ? new UsageError(`--from ${error.message.replace('until', '--to')}`) : error;
    },
  );
}

export async function placeOf(services: Services, code: string, flags: RangeFlags): Promise<Place> {
  const probe_cc = parseOrExplain(countrySchema, code, 'The country');
  return { probe_cc, range: await chosenPeriod(services, [probe_cc], flags, 30) };
}
