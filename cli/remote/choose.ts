import type { Command } from 'commander';
import { UsageError } from '../../functions/platform/errors.js';

/** The others read or write this machine's files, or never open the database. */
const ON_THE_STACK =
  'alerts blocks candidates detect evaluate events exclude explain findings health labels reference rescore restore sql status verify why'.split(
    ' ',
  );

/** Sends a command to the deployed stack, if `--remote` asks for that, or if the stack's own server leaves no other way. */
export async function chooseWhereToRun(program: Command, called: Command): Promise<void> {
  const { remote, data } = program.opts<{ remote?: boolean; data?: string }>();
  const [name = ''] = program.args;
  if (remote && data !== undefined)
    throw new UsageError('--remote and --data name two databases. Leave out one of the two');
  if (!ON_THE_STACK.includes(name)) {
    if (!remote || name === 'backfill') return;
    throw new UsageError(`${name} cannot run with --remote. These can: ${ON_THE_STACK.join(', ')}`);
  }
  const { aws, clickhouse } = (await import('../open.js')).configOf(called);
  if (!remote && !(aws.own_server && data === undefined && clickhouse.url === undefined)) return;
  const { runRemotely } = await import('./run.js');
  called.action(() => runRemotely(aws, name, called));
}
