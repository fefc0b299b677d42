import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import type { Place } from '../../functions/api/findings.js';
import { type Content, readContent } from '../../functions/api/report/content.js';
import { REPORT_FILES, textOf } from '../../functions/api/report/files.js';
import { overviewPage } from '../../functions/api/report/overview.js';
import type { Links } from '../../functions/api/report/page.js';
import { leadOf } from '../../functions/api/report/prose.js';
import { digestOf } from '../../functions/platform/digest.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import { explorerUrl } from '../../functions/queries/links.js';
import { withServices } from '../open.js';
import type { RangeFlags } from '../options.js';
import { addPlace, placesOf } from '../place.js';
import { writeManifest } from '../reproduce/describe.js';
import { note, print } from '../terminal.js';

function save(out: string, name: string, text: string): void {
  try {
    mkdirSync(dirname(join(out, name)), { recursive: true });
    writeFileSync(join(out, name), text);
  } catch (error) {
    throw new UsageError(`Cannot write to ${out}: ${messageOf(error)}`, { cause: error });
  }
}

/** Writes a report's files into a folder. A witness that has no public page is saved there too, with the rules that fired. */
export async function writeReport(services: Services, place: Place, out: string): Promise<Content> {
  const { db, config } = services;
  const content = await readContent(db, place);
  const dashboard = config.alerts.dashboard_url?.replace(/\/+$/, '');
  const pageOf = (uid: string): string | undefined =>
    explorerUrl(uid) ?? (dashboard && `${dashboard}/measurements/${encodeURIComponent(uid)}`);
  const links: Links = { file: (name) => name, witness: (uid) => pageOf(uid) ?? `witnesses/${digestOf(uid)}.json` };
  for (const witness of content.evidence.flatMap(({ witnesses }) => witnesses)) {
    const uid = witness.measurement_uid;
    if (!pageOf(uid)) save(out, links.witness(uid), JSON.stringify(witness, null, 1));
  }
  for (const [name, { write }] of Object.entries(REPORT_FILES)) save(out, name, await write(content, links));
  await writeManifest(services, content, out);
  return content;
}

export function define(command: Command): void {
  addPlace(command)
    .requiredOption(
      '--out <dir>',
      'the folder for index.html, blocks.csv and the charts; with several countries, each has a folder in it',
    )
    .action((codes: string[], flags: RangeFlags & { out: string }) =>
      withServices(command, async (services) => {
        const { countries, range } = await placesOf(services, codes, flags);
        const leads = new Map<string, string>();
        for (const probe_cc of countries) {
          const out = countries.length > 1 ? join(flags.out, probe_cc) : flags.out;
          const content = await writeReport(services, { probe_cc, range }, out);
          leads.set(probe_cc, leadOf(content));
          note(leadOf(content));
          if (content.n_undetected_days > 0)
            note('Some days are not analysed yet. Run `oonipipe detect`, and this again.');
        }
        if (countries.length > 1) save(flags.out, 'index.html', await textOf(overviewPage(range, leads)));
        print(join(flags.out, 'index.html'));
      }),
    );
}
