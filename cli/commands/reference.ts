import { existsSync, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { REFERENCE_SETS, type ReferenceSet } from '../../functions/ledger/snapshots.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import type { Seconds } from '../../functions/platform/time.js';
import { FINGERPRINT_HEADER, fingerprintLine } from '../../functions/queries/candidates.js';
import { type Overlay, overlayWith, readOverlay } from '../../functions/reference/overlay.js';
import { updateOverlay, updateReference } from '../../functions/reference/update.js';
import { withServices } from '../open.js';
import { timeOption } from '../options.js';
import { counted, note, print } from '../terminal.js';

interface Flags {
  readonly fingerprints?: string;
  readonly testLists?: string;
  readonly netinfo?: string;
  readonly overlay?: string;
  readonly asOf?: Seconds;
  readonly force?: boolean;
}

const SKIPPED_ROWS_SHOWN = 10;

async function replaceOverlay(services: Services, overlay: Overlay, asOf?: Seconds): Promise<void> {
  const before = await readOverlay(services.db);
  const { outcome, snapshot_id } = await updateOverlay(services, overlay, asOf);
  const after = await readOverlay(services.db);
  print(`overlay: ${outcome}, snapshot ${snapshot_id}, ${counted(after.length, 'local fingerprint')}`);
  for (const { name } of after.filter((row) => !before.some((each) => fingerprintLine(each) === fingerprintLine(row))))
    print(`  added ${name}`);
  for (const row of before.filter(({ name }) => !after.some((each) => each.name === name)))
    note(`  removed ${fingerprintLine(row)}`);
  if (outcome === 'updated') note('It holds for new hours. For earlier ones: oonipipe rescore --fingerprints current');
}

async function update(services: Services, flags: Flags): Promise<void> {
  const { fingerprints, testLists, netinfo, overlay, asOf, force } = flags;
  const sources: Record<ReferenceSet, string | undefined> = {
    fingerprints,
    test_lists: testLists,
    asnmeta: netinfo,
    netinfo,
  };
  const named = REFERENCE_SETS.filter((set) => sources[set] !== undefined);
  const failures: unknown[] = [];
  for (const set of named.length > 0 || overlay !== undefined ? named : REFERENCE_SETS) {
    try {
      const { outcome, snapshot_id, rows, skipped } = await updateReference(services, {
        set,
        source: sources[set],
        asOf,
        force,
      });
      const size = set === 'netinfo' ? '' : `, ${counted(rows, 'row')}`;
      print(`${set}: ${outcome}, snapshot ${snapshot_id}${size}${skipped.length ? `, ${skipped.length} skipped` : ''}`);
      for (const row of skipped.slice(0, SKIPPED_ROWS_SHOWN)) note(`  skipped ${row}`);
    } catch (error) {
      failures.push(error);
      note(`${set}: not updated. ${messageOf(error)}`);
    }
  }
  if (overlay !== undefined) await replaceOverlay(services, overlay, asOf);
  if (failures.length === 0) return;
  const Failure = failures.every((error) => error instanceof UsageError) ? UsageError : Error;
  throw new Failure(`${counted(failures.length, 'set')} not updated; what was in place stays in place`);
}

export function define(command: Command): void {
  command
    .command('update')
    .description('update the sets whose sources are given, or else all of them from the configured sources')
    .option('--fingerprints <dir|url>', 'holds fingerprints_dns.csv and fingerprints_http.csv')
    .option('--test-lists <dir|url>', "Citizen Lab's test lists")
    .option('--netinfo <dir|url>', 'holds dated ip2country_as databases and all_as_org_map.json')
    .option('--overlay <file>', 'replace all local fingerprints with those of this CSV; `reference add` keeps them')
    .addOption(timeOption('--as-of <time>', 'from when the new snapshots hold (default: now)'))
    .option('--force', 'accept a change of any size')
    .action((flags: Flags) => withServices(command, (services) => update(services, flags)));

  command
    .command('add')
    .description('add local fingerprints, such as the row of a candidate, to those that are there')
    .argument('<file>', 'CSV rows, with or without their header, or - to read them from standard input')
    .action(async (file: string) => {
      if (file !== '-' && (!existsSync(file) || statSync(file).isDirectory()))
        throw new UsageError(`There is no file ${file}`);
      const [name, bytes] = file === '-' ? ['The input', await buffer(process.stdin)] : [file, readFileSync(file)];
      await withServices(command, async (services) =>
        replaceOverlay(services, await overlayWith(services.db, name, bytes)),
      );
    });

  command
    .command('overlay')
    .description('print the local fingerprints, as a file to edit and give to `update --overlay`')
    .action(async () => {
      const rows = await withServices(command, ({ db }) => readOverlay(db));
      // A pattern may hold a line break, which must come back as it is.
      process.stdout.write(`${[FINGERPRINT_HEADER, ...rows.map(fingerprintLine)].join('\n')}\n`);
    });
}
