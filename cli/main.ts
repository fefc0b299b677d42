#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { packageVersion } from '../functions/platform/assets.js';
import { messageOf, UsageError } from '../functions/platform/errors.js';
import { chooseWhereToRun } from './remote/choose.js';
import { plainText } from './terminal.js';

interface CommandModule {
  define(command: Command): void;
}

/** Only the module of the command that is called is loaded, which keeps start-up short. */
const COMMANDS: Readonly<Record<string, readonly [summary: string, load: () => Promise<CommandModule>]>> = {
  demo: ['run the pipeline on a small synthetic archive', () => import('./commands/demo.js')],
  run: ['take files, folders or the S3 archive through all tiers', () => import('./commands/run.js')],
  reference: ['update fingerprints, test lists and network metadata', () => import('./commands/reference.js')],
  detect: ['find changepoints and events in whatever tier 2 holds', () => import('./commands/detect.js')],
  events: ['list events, or mark one confirmed, false or unsure', () => import('./commands/events.js')],
  blocks: ['list what was blocked, a row for each target and network', () => import('./commands/blocks.js')],
  labels: ["export the reviewers' marks in OONI's label format", () => import('./commands/labels.js')],
  evaluate: [
    "score events and verdicts against the reviewers' marks or OONI's labels",
    () => import('./commands/evaluate.js'),
  ],
  findings: ['show what was blocked in a country and a period', () => import('./commands/findings.js')],
  report: ["write a country's report for a period, ready to publish", () => import('./commands/report.js')],
  reproduce: ['build a report again from its manifest, or say what differs', () => import('./commands/reproduce.js')],
  candidates: [
    'list likely blockpages and sinkholes that have no fingerprint',
    () => import('./commands/candidates.js'),
  ],
  exclude: ['set bad data aside, list what is, or take that back', () => import('./commands/exclude.js')],
  explain: ['show why a measurement got its verdict', () => import('./commands/explain.js')],
  why: ['show why a site did or did not alert', () => import('./commands/why.js')],
  rules: ['list the scoring rules', () => import('./commands/rules.js')],
  rescore: ['apply changed rules or fingerprints to past hours', () => import('./commands/rescore.js')],
  alerts: ['pause, resume, test and review the delivery of alerts', () => import('./commands/alerts.js')],
  sql: ['run any SQL statement', () => import('./commands/sql.js')],
  serve: ['serve the API and the dashboard', () => import('./commands/serve.js')],
  status: ['show what is ingested, scored, detected and stale', () => import('./commands/status.js')],
  health: ['run the health checks', () => import('./commands/health.js')],
  verify: ['compare the ledger with the tables, and repair what is lost', () => import('./commands/verify.js')],
  backfill: ['start and follow a backfill on AWS', () => import('./commands/backfill.js')],
  backup: ['copy what cannot be rebuilt from the archive', () => import('./commands/backup.js')],
  restore: ['load a backup', () => import('./commands/restore.js')],
  import: ["copy OONI's tables from another database on the server", () => import('./commands/import.js')],
  doctor: ['check that this server, user and configuration will work', () => import('./commands/doctor.js')],
  migrate: ['create or upgrade the tables', () => import('./commands/migrate.js')],
};

async function buildProgram(words: readonly string[]): Promise<Command> {
  const program = new Command('oonipipe')
    .description('Turns raw OONI measurements into evidence and alerts about internet censorship.')
    .version(packageVersion())
    .option('--data <dir>', 'folder of the embedded database (default: oonipipe-data)')
    .option('--remote', 'run on the deployed stack, with AWS credentials and no route to its database')
    .hook('preAction', chooseWhereToRun)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (words.includes(name)) (await load()).define(command);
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
