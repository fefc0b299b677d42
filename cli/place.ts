import type { Command } from 'commander';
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

/** The argument and options by which countries and a period are chosen. */
export function addPlace(command: Command): Command {
  return addPeriod(command.argument('<cc...>', 'one or more countries, like KE or KE,UG'), 30);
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

/** All the countries share one period. */
export async function placesOf(
  services: Services,
  codes: readonly string[],
  flags: RangeFlags,
): Promise<{ countries: string[]; range: TimeRange }> {
  const given = codes.flatMap((code) => code.split(',')).filter((code) => code.trim());
  const parsed = (given.length > 0 ? given : ['']).map((code) =>
    parseOrExplain(countrySchema, code, `The country "${code}"`),
  );
  const countries = [...new Set(parsed)];
  return { countries, range: await chosenPeriod(services, countries, flags, 30) };
}
