import type { Command } from 'commander';
import { REFERENCE_SETS, type ReferenceSet } from '../../functions/ledger/snapshots.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import type { Seconds } from '../../functions/platform/time.js';
import { updateReference } from '../../functions/reference/update.js';
import { withServices } from '../open.js';
import { timeOption } from '../options.js';
import { counted, note, print } from '../terminal.js';

interface Flags {
  readonly fingerprints?: string;
  readonly testLists?: string;
  readonly netinfo?: string;
  readonly asOf?: Seconds;
  readonly force?: boolean;
}

const SKIPPED_ROWS_SHOWN = 10;

async function update(services: Services, { fingerprints, testLists, netinfo, asOf, force }: Flags): Promise<void> {
  const sources: Record<ReferenceSet, string | undefined> = {
    fingerprints,
    test_lists: testLists,
    asnmeta: netinfo,
    netinfo,
  };
  const named = REFERENCE_SETS.filter((set) => sources[set] !== undefined);
  const failures: unknown[] = [];
  for (const set of named.length > 0 ? named : REFERENCE_SETS) {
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
    .addOption(timeOption('--as-of <time>', 'from when the new snapshots hold (default: now)'))
    .option('--force', 'accept a change of any size')
    .action((flags: Flags) => withServices(command, (services) => update(services, flags)));
}
