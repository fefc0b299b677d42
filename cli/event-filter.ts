import type { Command } from 'commander';
import type { z } from 'zod';
import { type Filters, KIND_CHOICES } from '../functions/api/list-filter.js';
import { UsageError } from '../functions/platform/errors.js';
import { splitList } from '../functions/queries/typed-names.js';
import { limitOption, type RangeFlags, timeOption } from './options.js';

/** The flag of each list in the filter. */
const FLAGS = {
  probe_cc: 'cc',
  kind: 'kind',
  status: 'status',
  mark: 'mark',
  category: 'category',
  target: 'target',
  probe_asn: 'asn',
  mechanism: 'mechanism',
} as const;

export interface FilterFlags extends RangeFlags, Partial<Record<(typeof FLAGS)[keyof typeof FLAGS], string[]>> {
  readonly limit?: number;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, ...splitList(value)];

/** The options by which both events and blocks are chosen. */
export function addFilterOptions(command: Command, statuses: readonly string[]): Command {
  return command
    .option('--cc <codes>', 'only these countries', collect)
    .option('--kind <kinds>', `only these of: ${KIND_CHOICES.join(', ')} (default: all but suspected)`, collect)
    .option('--status <statuses>', `only these of: ${statuses.join(', ')}`, collect)
    .option('--mark <marks>', 'only those marked confirmed, false or unsure; none for the unreviewed', collect)
    .option('--category <codes>', 'only these test-list categories, such as NEWS', collect)
    .option('--target <names>', 'only these sites or apps, by name or URL, each with its whole service', collect)
    .option('--asn <numbers>', 'only these networks', collect)
    .addOption(timeOption('--from <time>', 'only those that lasted beyond this time'))
    .addOption(timeOption('--to <time>', 'only those that began before this time'))
    .addOption(limitOption('at most this many, the latest first'));
}

/** Reads the flags with the API's own schema, so that both take the same values. */
export function parseFilters<Asked extends Filters>(schema: z.ZodType<Asked>, flags: FilterFlags): Asked {
  const { from: since, to: until } = flags;
  if (since !== undefined && until !== undefined && since > until)
    throw new UsageError('--from must be before --to, which is the first moment left out');
  const { data, error } = schema.safeParse(
    Object.fromEntries(Object.entries(FLAGS).map(([name, flag]) => [name, flags[flag]])),
  );
  if (data) return { ...data, since, until };
  const faults = error?.issues.map(({ path: [name, index], message }) => {
    const flag = FLAGS[name as keyof typeof FLAGS];
    return `--${flag} cannot be "${flags[flag]?.[Number(index)] ?? flags[flag]?.join()}": ${message}`;
  });
  throw new UsageError(faults?.join('; '));
}
