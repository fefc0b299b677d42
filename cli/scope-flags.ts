import type { Command } from 'commander';
import { setOf } from '../functions/platform/collections.js';
import { countrySchema } from '../functions/platform/config-schema.js';
import { asnSchema, siteSchema, testNameSchema } from '../functions/platform/scope.js';
import { toIso } from '../functions/platform/time.js';
import { checkRange, listOption, type RangeFlags, timeOption } from './options.js';

/** The flags that `run` and `backfill` share. */
export interface ScopeFlags extends RangeFlags {
  readonly cc?: string[];
  readonly testName?: string[];
  readonly site?: string[];
  readonly asn?: number[];
  readonly reingest?: boolean;
}

export function addScopeOptions(command: Command): Command {
  return command
    .addOption(timeOption('--from <time>', 'the first hour of arrival, like 2026-01-18 or 2026-01-18T05'))
    .addOption(timeOption('--to <time>', 'the first hour of arrival that is left out'))
    .addOption(listOption('--cc <cc>', 'only these countries', countrySchema))
    .addOption(listOption('--test-name <name>', 'only these tests, like web_connectivity', testNameSchema))
    .addOption(listOption('--site <name>', 'only these sites or apps, like bbc.com or signal', siteSchema))
    .addOption(listOption('--asn <n>', 'only these networks, like AS8048', asnSchema))
    .option('--reingest', "read done objects again, with today's parser and fingerprints");
}

export interface WorkflowInput {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly countries: readonly string[];
  readonly tests: readonly string[];
  readonly sites: readonly string[] | undefined;
  readonly asns: readonly number[] | undefined;
  readonly reingest: boolean;
}

export function workflowInput(flags: ScopeFlags): WorkflowInput {
  const { from, to, cc = [], testName = [], site, asn, reingest = false } = flags;
  checkRange({ from, to });
  return {
    from: from === undefined ? undefined : toIso(from),
    to: to === undefined ? undefined : toIso(to),
    countries: cc.toSorted(),
    tests: testName.toSorted(),
    sites: site && setOf(site),
    asns: asn && setOf(asn),
    reingest,
  };
}
