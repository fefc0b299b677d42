import type { Command } from 'commander';
import { countrySchema } from '../../functions/platform/config-schema.js';
import { toIso } from '../../functions/platform/time.js';
import {
  type Candidate,
  CANDIDATE_DAYS,
  FINGERPRINT_HEADER,
  listCandidates,
} from '../../functions/queries/candidates.js';
import { shortList } from '../../functions/queries/claims/format.js';
import { withServices } from '../open.js';
import { formatOption, limitOption, listOption, type RangeFlags } from '../options.js';
import { addPeriod, chosenPeriod } from '../place.js';
import { counted, note, print, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly cc?: string[];
  readonly all?: boolean;
  readonly limit?: number;
  readonly format: 'text' | 'json' | 'csv';
}

function printCandidate(candidate: Candidate, index: number): void {
  const { probe_cc, kind, value, detail, n_sites, n_networks, n_measurements, sites, witnesses, label, row } =
    candidate;
  print(`${index + 1}. ${probe_cc} ${kind}: ${value}${detail && detail !== value ? ` (${detail})` : ''}`);
  const counts = [counted(n_sites, 'site'), counted(n_networks, 'network'), counted(n_measurements, 'measurement')];
  print(`   ${counts.join(', ')}. Among them: ${shortList(sites.slice(0, 4))}`);
  for (const uid of witnesses) print(`   Witness ${uid}`);
  print(
    `   ${label ? `It is ${label}.` : row || 'The format of fingerprints cannot describe it. Take a phrase from a witness.'}`,
  );
  print();
}

export function define(command: Command): void {
  addPeriod(command, CANDIDATE_DAYS)
    .addOption(listOption('--cc <codes>', 'only these countries', countrySchema))
    .option('--all', 'also challenges, parking pages, known fingerprints and the like, each with its label')
    .addOption(limitOption('at most this many, the most widely shared first'))
    .addOption(formatOption({ csv: true, help: 'csv gives their rows as a file for `reference add`' }))
    .action((flags: Flags) =>
      withServices(command, async (services) => {
        const { cc: countries = [], all = false } = flags;
        const range = await chosenPeriod(services, countries, flags, CANDIDATE_DAYS);
        const found = await listCandidates(services.db, { countries, range, all, limit: flags.limit });
        if (flags.format === 'json') return printJson(found);
        if (flags.format === 'csv') {
          // Two candidates can have one address, and then one name.
          const rows = new Map(found.toReversed().map(({ row }) => [row.split(',')[0], row]));
          return [FINGERPRINT_HEADER, ...[...rows.values()].reverse().filter(Boolean)].forEach((line) => print(line));
        }
        found.forEach(printCandidate);
        note(`${counted(found.length, 'candidate')} from ${toIso(range.from)} to ${toIso(range.to)}.`);
        if (found.length === 0) return;
        note('A fingerprint makes a verdict certain. Read the witnesses first, with `oonipipe explain`.');
        note('To add one, save its row in a file, and run `oonipipe reference add FILE`.');
        note('Then `oonipipe rescore --fingerprints current` judges earlier measurements by it.');
      }),
    );
}
