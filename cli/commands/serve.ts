import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { UsageError } from '../../functions/platform/errors.js';
import { newMarkSchema } from '../../functions/queries/marks.js';
import { withServices } from '../open.js';
import { listOption, wholeNumber } from '../options.js';
import { DEFAULT_ADDRESS, serve } from '../serve.js';
import { watch } from '../watch.js';

interface Flags {
  readonly host: string;
  readonly port: number;
  readonly review?: boolean;
  readonly reviewer?: string[];
  readonly watch?: boolean;
  readonly interval?: number;
}

const DEFAULT_SECONDS = { paths: 5, archive: 600 };

export function define(command: Command): void {
  command
    .argument('[path...]', 'with --watch: the files and folders to watch (default: the S3 archive)')
    .option('--port <n>', 'the port; 0 takes any that is free', wholeNumber(0, 65_535), DEFAULT_ADDRESS.port)
    .option('--host <address>', 'the address to listen on', DEFAULT_ADDRESS.host)
    .option('--review', 'print a link with which events can be marked; each reviewer then gives a name')
    .addOption(
      listOption('--reviewer <names>', 'print a link of their own for each of these', newMarkSchema.shape.author),
    )
    .option('--watch', 'also process new files or archive hours as they come')
    .option(
      '--interval <seconds>',
      'how often to look (default: 5 for paths, 600 for the archive)',
      wholeNumber(1, 86_400),
    )
    .action(async (given: string[], { host, port, interval, review, reviewer, watch: isWatching }: Flags) => {
      if (given.length > 0 && !isWatching)
        throw new UsageError('Paths need --watch. To process them once, use `oonipipe run`');
      const missing = given.find((path) => !existsSync(path));
      if (missing) throw new UsageError(`There is no file or folder ${missing}`);
      const paths = given.length > 0 ? given : undefined;
      const seconds = interval ?? DEFAULT_SECONDS[paths ? 'paths' : 'archive'];
      await withServices(command, (services) =>
        serve(services, {
          host,
          port,
          reviewers: reviewer ? [...new Set(reviewer)] : review ? [null] : [],
          meanwhile: isWatching ? () => watch({ ...services, paths }, seconds) : undefined,
        }),
      );
    });
}
