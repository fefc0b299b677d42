import type { Command } from 'commander';
import { z } from 'zod';
import { toCsv } from '../../functions/api/csv.js';
import { type Finding, type Grouping, GROUPINGS, readFindings } from '../../functions/api/findings.js';
import { asn } from '../../functions/api/parameters.js';
import { toIso } from '../../functions/platform/time.js';
import { readableTime } from '../../functions/queries/events-sentence.js';
import { nameIn } from '../../functions/queries/typed-names.js';
import { clipped } from '../../functions/queries/words.js';
import { withServices } from '../open.js';
import { choiceOption, limitOption, listOption, type RangeFlags, wholeNumber } from '../options.js';
import { addPlace, placeOf } from '../place.js';
import { printTable } from '../table.js';
import { note, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly by: Grouping;
  readonly category?: string[];
  readonly mechanism?: string[];
  readonly asn?: number[];
  readonly site?: string;
  readonly all?: boolean;
  readonly limit?: number;
  readonly offset?: number;
  readonly format: 'text' | 'json' | 'csv';
}

function whenOf({ started_at, ended_at, last_blocked_at, n_ongoing }: Finding): string {
  if (!started_at) return '';
  const end = ended_at?.slice(0, 10) ?? (n_ongoing > 0 ? 'now' : `at least ${last_blocked_at?.slice(0, 10)}`);
  return `${started_at.slice(0, 10)} to ${end}`;
}

function printFindings(by: Grouping, findings: readonly Finding[]): void {
  if (findings.length === 0) return note('Nothing was found. That may also mean that nothing was measured.');
  printTable(
    [by, 'Sites', 'Blocked sites', 'When', 'Measurements', 'Accused', 'Down', 'OK', 'Inconclusive'],
    findings.map((row) => [
      by === 'mechanism' ? row.key : clipped(row.name, 44),
      ...[row.n_sites, row.n_sites_blocked, whenOf(row)],
      ...[row.n_measurements, row.n_accused, row.n_down, row.n_ok, row.n_inconclusive],
    ]),
  );
  if (findings.every(({ n_blocks }) => n_blocks === 0))
    note('No block is established here. An accused measurement is a lead: `--by target` lists what was accused.');
}

export function define(command: Command): void {
  const word = z.string().trim();
  addPlace(command)
    .addOption(
      choiceOption('--by <key>', 'what a row is; country gives the totals', [...GROUPINGS]).default('category'),
    )
    .addOption(listOption('--category <codes>', 'only these test-list categories, such as NEWS', word.toUpperCase()))
    .addOption(listOption('--mechanism <names>', 'only these, or families such as dns', word.toLowerCase()))
    .addOption(listOption('--asn <numbers>', 'only these networks', asn))
    .option('--site <name>', 'only this site or app, with its whole service', nameIn)
    .option('--all', 'also the sites, targets and mechanisms against which there is nothing')
    .addOption(limitOption('at most this many rows, the most blocked first'))
    .option('--offset <count>', 'skip this many', wholeNumber(0, 2 ** 32 - 1))
    .addOption(choiceOption('--format <format>', 'how to print', ['text', 'json', 'csv']).default('text'))
    .action((code: string, flags: Flags) =>
      withServices(command, async (services) => {
        const place = await placeOf(services, code, flags);
        const { by, category: categories, mechanism: mechanisms, asn: asns, site, all, limit, offset } = flags;
        const rows = await readFindings(services.db, {
          ...place,
          by,
          categories,
          mechanisms,
          asns,
          site,
          all,
          limit,
          offset,
        });
        if (flags.format === 'json') return printJson(rows);
        if (flags.format === 'csv') return void process.stdout.write(toCsv(rows));
        note(`${place.probe_cc}, ${readableTime(toIso(place.range.from))} to ${readableTime(toIso(place.range.to))}`);
        printFindings(by, rows);
      }),
    );
}
