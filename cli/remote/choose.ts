import type { Command } from 'commander';
import { UsageError } from '../../functions/platform/errors.js';

/** The commands that can run on the stack. The others use local files, or never open the database. */
const ON_THE_STACK =
  'alerts blocks candidates detect evaluate events exclude explain findings health labels reference rescore restore sql status verify why'.split(
    ' ',
  );

/** These need no database, or make one of their own. */
const ANYWHERE = ['backfill', 'demo', 'rules'];

/** Sends a command to the deployed stack, if `--remote` asks for that, or if the stack's own server leaves no other way. */
export async function chooseWhereToRun(program: Command, called: Command): Promise<void> {
  const { remote, data } = program.opts<{ remote?: boolean; data?: string }>();
  const [name = ''] = program.args;
  if (remote && data !== undefined)
    throw new UsageError('--remote and --data name two databases. Leave out one of the two');
  if (name === 'backfill' || (!remote && ANYWHERE.includes(name))) return;
  const { aws, clickhouse } = (await import('../open.js')).configOf(called);
  if (!remote && !(aws.own_server && data === undefined && clickhouse.url === undefined)) return;
  if (!ON_THE_STACK.includes(name)) {
    // Running locally would create an empty database, and a report or backup of it could be mistaken for the stack's.
    const refusal = remote
      ? 'run with --remote'
      : 'reach the server of aws.own_server. Give --data for a database on this machine';
    throw new UsageError(`${name} cannot ${refusal}. These run on the stack: ${ON_THE_STACK.join(', ')}`);
  }
  const { runRemotely } = await import('./run.js');
  called.action(() => runRemotely(aws, name, called));
}
