import type { Command } from 'commander';
import { UsageError } from '../../functions/platform/errors.js';
import { withServices } from '../open.js';
import { wholeNumber } from '../options.js';
import { applyRetention } from '../retention.js';
import { runPipeline } from '../run-pipeline.js';
import { addScopeOptions, type ScopeFlags, workflowInput } from '../scope-flags.js';

interface Flags extends ScopeFlags {
  readonly archive?: boolean;
  readonly workers?: number;
}

export function define(command: Command): void {
  addScopeOptions(command)
    .argument('[path...]', 'files and folders of measurements')
    .option('--archive', 'read the S3 archive; needs --from and --to')
    .option('--workers <n>', 'threads for tier 1 (default: one for each core, at most 8)', wholeNumber(1, 1024))
    .action(async (paths: string[], flags: Flags) => {
      if (paths.length > 0 === Boolean(flags.archive))
        throw new UsageError('Give either files and folders, or --archive');
      if (flags.archive && (flags.from === undefined || flags.to === undefined))
        throw new UsageError('--archive needs --from and --to');
      const options = { input: workflowInput(flags), workers: flags.workers };
      await withServices(command, async (services) => {
        await runPipeline({ ...services, paths: flags.archive ? undefined : paths }, options);
        // `--reingest` is how dropped observations are loaded again, so it must not drop them at once.
        if (!flags.reingest) await applyRetention(services);
      });
    });
}
