import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export interface CliOptions {
  /** The checkout whose build is run. */
  root?: string;
  input?: string;
  env?: NodeJS.ProcessEnv;
}

/** Starts the built command on an embedded database. `npm test` builds it first. */
export function startCli(args: string[], { input = '', env = {}, root = '.' }: CliOptions = {}) {
  const child = spawn(process.execPath, [resolve(root, 'dist/cli/main.js'), ...args], {
    env: { ...process.env, CLICKHOUSE_URL: '', CONFIG_FILE: '', ...env },
  });
  child.stdin.end(input);
  return child;
}

export async function cli(args: string[], options: CliOptions = {}) {
  const child = startCli(args, options);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status: status as number, stdout, stderr };
}

export function jsonLines(output: string): any[] {
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
