import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { cli, type CliOptions } from './cli.js';
import { RELEASES } from './tools.js';

const run = promisify(execFile);

async function build(commit: string, folder: string) {
  mkdirSync('.tools', { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    await run('git', ['archive', '--output', join(draft, 'source.tar'), commit]);
    await run('tar', ['-xf', 'source.tar'], { cwd: draft });
    await run(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--quick'], { cwd: draft });
    renameSync(draft, folder);
  } catch (error) {
    // Another test file may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Like `cli`, but runs a release, which is built from git on first use. It throws unless the command succeeds. */
export async function releasedCli(args: string[], options: CliOptions = {}, format: keyof typeof RELEASES = 1) {
  // Inside the checkout, so that it finds our node_modules. It is kept for the next run.
  const folder = resolve('.tools', `release-${RELEASES[format]}`);
  if (!existsSync(folder)) await build(RELEASES[format], folder);
  const result = await cli(args, { ...options, root: folder });
  if (result.status !== 0) throw new Error(`${RELEASES[format]} failed on ${args.join(' ')}: ${result.stderr}`);
  return result;
}
