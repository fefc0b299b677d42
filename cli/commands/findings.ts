import type { Command } from 'commander';
import { z } from 'zod';
import { toCsv } from '../../functions/api/csv.js';
import {
  ARTEFACT_COLUMNS,
  type Finding,
  type Grouping,
  GROUPINGS,
  readFindingsOf,
} from '../../functions/api/findings.js';
import { asn } from '../../functions/api/parameters.js';
import { describeSpan, describeSites } from '../../functions/queries/claims/findings.js';
import { networkName, periodName, shortList } from '../../functions/queries/claims/format.js';
import { nameIn } from '../../functions/queries/typed-names.js';
import { clipped } from '../../functions/queries/words.js';
import { withServices } from '../open.js';
import { choiceOption, formatOption, limitOption, listOption, type RangeFlags, wholeNumber } from '../options.js';
import { addPlace, placesOf } from '../place.js';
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

function printFindings(by: Grouping, findings: readonly Finding[], withCountry: boolean): void {
  if (findings.length === 0) return note('Nothing was found. That may also mean that nothing was measured.');
  // Only measurements that failed have an artefact, so their other verdicts would all be zero.
  const isArtefact = by in ARTEFACT_COLUMNS;
  const counts = isArtefact ? ['Measurements', 'Networks'] : ['Measurements', 'Accused', 'Down', 'OK', 'Inconclusive'];
  printTable(
    [...(withCountry ? ['Country'] : []), by, 'Sites', 'Of which', 'When', ...counts],
    findings.map((row) => [
      ...(withCountry ? [row.probe_cc] : []),
      by === 'mechanism' ? row.key : clipped(row.name, 44),
      ...[row.n_sites, describeSites(row), describeSpan(row), row.n_measurements],
      ...(isArtefact
        ? [
            shortList(
              row.asns.map((asn) => networkName(asn)),
              5,
            ),
          ]
        : [row.n_accused, row.n_down, row.n_ok, row.n_inconclusive]),
    ]),
  );
  if (findings.every(({ n_blocks }) => n_blocks === 0))
    note('No block is established here. An accused measurement is a lead: `--by target` lists what was accused.');
}

export function define(command: Command): void {
  const word = z.string().trim();
  addPlace(command)
    .addOption(
      choiceOption(
        '--by <key>',
        'what a row is; country gives the totals, and address, blockpage, issuer, fingerprint and product what was shown instead',
        [...GROUPINGS],
      ).default('category'),
    )
    .addOption(listOption('--category <codes>', 'only these test-list categories, such as NEWS', word.toUpperCase()))
    .addOption(listOption('--mechanism <names>', 'only these, or families such as dns', word.toLowerCase()))
    .addOption(listOption('--asn <numbers>', 'only these networks', asn))
    .option('--site <name>', 'only this site or app, with its whole service', nameIn)
    .option('--all', 'also the sites, targets and mechanisms against which there is nothing')
    .addOption(limitOption('at most this many rows, the most blocked first'))
    .option('--offset <count>', 'skip this many', wholeNumber(0, 2 ** 32 - 1))
    .addOption(formatOption({ csv: true }))
    .action((codes: string[], flags: Flags) =>
      withServices(command, async (services) => {
        const { countries, range } = await placesOf(services, codes, flags);
        const { by, category: categories, mechanism: mechanisms, asn: asns, site, all, limit, offset } = flags;
        const query = { range, by, categories, mechanisms, asns, site, all, limit, offset };
        const rows = await readFindingsOf(services.db, countries, query);
        if (flags.format === 'json') return printJson(rows);
        if (flags.format === 'csv') return void process.stdout.write(toCsv(rows));
        note(`${countries.join(', ')}, ${periodName(range)}`);
        printFindings(by, rows, countries.length > 1);
      }),
    );
}
