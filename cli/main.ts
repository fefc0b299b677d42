#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { packageVersion } from '../functions/platform/assets.js';
import { messageOf, UsageError } from '../functions/platform/errors.js';
import { plainText } from './terminal.js';

/** Each has a module of its name in `commands/`. Only the one that is called is loaded, which keeps start-up short. */
const COMMANDS: Readonly<Record<string, string>> = {
  demo: 'run the pipeline on a small synthetic archive',
  run: 'take files, folders or the S3 archive through all tiers',
  reference: 'update fingerprints, test lists and network metadata',
  detect: 'find changepoints and events in whatever tier 2 holds',
  events: 'list events, or mark one confirmed or false',
  explain: 'show why a measurement got its verdict',
  rules: 'list the scoring rules',
  rescore: 'apply changed rules or fingerprints to past hours',
  alerts: 'pause, resume, test and review the delivery of alerts',
  sql: 'run any SQL statement',
  serve: 'serve the API and the dashboard',
  status: 'show what is ingested, scored, detected and stale',
  health: 'run the health checks',
  backfill: 'start and follow a backfill on AWS',
  backup: 'copy what cannot be rebuilt from the archive',
  restore: 'load a backup',
  migrate: 'create or upgrade the tables',
};

interface CommandModule {
  define(command: Command): void;
}

async function buildProgram(words: readonly string[]): Promise<Command> {
  const program = new Command('oonipipe')
    .description('Turns raw OONI measurements into evidence and alerts about internet censorship.')
    .version(packageVersion())
    .option('--data <dir>', 'folder of the embedded database (default: oonipipe-data)')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (words.includes(name)) ((await import(`./commands/${name}.js`)) as CommandModule).define(command);
  }
  return program;
}

function exitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  process.stderr.write(`oonipipe: ${messageOf(error).split('\n').map(plainText).join('\n')}\n`);
  return error instanceof UsageError ? 2 : 1;
}

// The AWS SDK would warn about Node 20 on every call.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : exitStatus(error)),
);

try {
  await (await buildProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  process.exitCode = exitStatus(error);
}
