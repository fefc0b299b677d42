import { type Command, Option } from 'commander';
import { sumBy } from 'es-toolkit';
import type { VerdictChange } from '../../functions/analysis/changes.js';
import { outdatedObjects } from '../../functions/ledger/objects.js';
import { readToml } from '../../functions/platform/config.js';
import { UsageError } from '../../functions/platform/errors.js';
import { rangeOf } from '../../functions/platform/scope.js';
import { overridesSchema } from '../../rules/overrides.js';
import { REGISTRY } from '../../rules/registry.js';
import { readEventLabels } from '../evaluate/labels.js';
import { withServices } from '../open.js';
import { checkRange, choiceOption, type Format, formatOption, type RangeFlags, timeOption } from '../options.js';
import { printEventChanges } from '../print-changes.js';
import { progressBar } from '../progress.js';
import { prepareRescore, rescore, type RescoreResult, tryRescore } from '../rescore.js';
import { printTable } from '../table.js';
import { counted, note, print, printJson } from '../terminal.js';

interface Flags extends RangeFlags {
  readonly dryRun?: boolean;
  /** Only pins the hours. `--remote` asks for this, and then has the stack's workflow do the rest. */
  readonly prepare?: boolean;
  readonly overrides?: string;
  readonly overlay?: string;
  readonly labels?: string;
  readonly fingerprints?: 'current';
  readonly format: Format;
}

function printChanges(changes: readonly VerdictChange[]): void {
  const total = sumBy(changes, ({ measurements }) => measurements);
  print(`${counted(total, 'verdict')} would change`);
  if (total === 0) return;
  printTable(
    ['Country', 'Rule', 'Verdict', 'Count', 'Example'],
    changes.map((change) => [
      change.probe_cc,
      [...new Set([change.rule_before || 'none', change.rule_after || 'none'])].join(' → '),
      `${change.verdict_before || 'none'} → ${change.verdict_after || 'none'}`,
      change.measurements,
      change.witness,
    ]),
  );
}

function printResult(result: RescoreResult): void {
  const { rule_set, hours, from_tier_2, changes } = result;
  const would = changes ? 'would be ' : '';
  print(`${counted(hours, 'hour')} ${would}scored with rule set ${rule_set}, ${from_tier_2} of them from tier 2 alone`);
  if (changes) printChanges(changes);
  printEventChanges(result, changes !== undefined);
}

export function define(command: Command): void {
  command
    .addOption(timeOption('--from <time>', 'the first hour, by when measurements started (default: all)'))
    .addOption(timeOption('--to <time>', 'the first moment left out'))
    .addOption(
      choiceOption('--fingerprints <which>', "use today's fingerprints for these hours, from now on", ['current']),
    )
    .option('--dry-run', 'show which verdicts and events would change, and change nothing')
    .option('--overrides <file>', 'with --dry-run: a TOML file of weights and order to try')
    .option('--overlay <file>', "with --dry-run: local fingerprints to try, with today's others")
    .option('--labels <file>', "the labels to score the events against (default: the reviewers' marks)")
    .addOption(new Option('--prepare').hideHelp())
    .addOption(formatOption())
    .action(async (flags: Flags) => {
      checkRange(flags);
      if (flags.overrides && !flags.dryRun) {
        throw new UsageError('--overrides needs --dry-run. To keep a change, make it in rules/, which every run uses');
      }
      if (flags.overlay !== undefined && !flags.dryRun)
        throw new UsageError('--overlay needs --dry-run. To keep it, run `oonipipe reference update --overlay`');
      const registry = flags.overrides ? readToml(flags.overrides, overridesSchema) : REGISTRY;
      const request = {
        range: rangeOf(flags),
        registry,
        overlay: flags.overlay,
        labels: await readEventLabels(flags.labels),
        currentFingerprints: flags.fingerprints === 'current',
      };
      await withServices(command, async (services) => {
        if (flags.prepare) return prepareRescore(services, request);
        const bar = progressBar();
        const work = flags.dryRun ? tryRescore : rescore;
        const result = await work({ ...services, progress: bar.report }, request).finally(bar.stop);
        if (flags.format === 'json') printJson([result]);
        else printResult(result);
        const older = request.currentFingerprints ? (await outdatedObjects(services.db)).older_fingerprints : 0;
        if (older > 0) {
          note(
            `Pages in ${counted(older, 'object')} were matched against other fingerprints. Bodies are not stored, so new HTTP patterns need \`oonipipe run --reingest\`, but for local ones of a title or a Location.`,
          );
        }
        if (flags.overlay !== undefined)
          note('Bodies are not stored, so patterns of pages were tried on their titles and Location headers only.');
        if (result.failed > 0)
          throw new Error(`${result.failed} hours or days failed. \`oonipipe status\` has the causes`);
      });
    });
}
