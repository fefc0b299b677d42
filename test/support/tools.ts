import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** The commit of each stored format, whose databases and backups must go on opening. */
export const RELEASES = { 1: 'c828853', 2: 'e69db24' };

const onPath = (...names: string[]) =>
  process.env.PATH!.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

export const chromiumPath = process.env.CHROMIUM ?? onPath('chromium', 'google-chrome').find(existsSync);

/** `rclone serve s3` came with 1.65, which is newer than Debian's package. */
export const findRclone = () =>
  [resolve('.tools/bin/rclone'), ...onPath('rclone')].find(
    (path) => existsSync(path) && spawnSync(path, ['serve', 's3', '--help']).stdout?.includes('--auth-key'),
  );

/** What some tests need and npm cannot give, by the module of this folder through which they use it. */
const NEEDS = {
  s3: {
    isMet: findRclone,
    advice: 'an S3 server. Put rclone 1.65 or later (https://rclone.org/install/) or micromamba on PATH',
  },
  dashboard: { isMet: () => chromiumPath, advice: 'Chromium or Chrome. Put it on PATH, or name it in CHROMIUM' },
  'clickhouse/server': {
    isMet: () => onPath('python3').some(existsSync),
    advice: "Python 3, through which ClickHouse's HTTP server is started. Put python3 on PATH",
  },
  released: {
    isMet: () => spawnSync('git', ['cat-file', '-e', `${RELEASES[1]}^{commit}`]).status === 0,
    advice: `the commit ${RELEASES[1]}. Use a git clone, and run \`git fetch --unshallow\` if it is shallow`,
  },
};

/** The test files that cannot run on this machine. It says which and why, or fails if OONIPIPE_SKIP_NOTHING is set. */
export function filesToSkip() {
  const files = (readdirSync('test', { recursive: true }) as string[])
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `test/${name}`);
  return Object.entries(NEEDS).flatMap(([module, { isMet, advice }]) => {
    if (isMet()) return [];
    if (process.env.OONIPIPE_SKIP_NOTHING) throw new Error(`The tests need ${advice}`);
    const needing = files.filter((file) => readFileSync(file, 'utf8').includes(`/support/${module}.js'`));
    console.warn(`SKIPPED: tests in ${needing.join(', ')} need ${advice}.`);
    // A file that asks this module skips its own tests, one by one.
    return needing.filter((file) => !readFileSync(file, 'utf8').includes("/support/tools.js'"));
  });
}
