import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { cli } from '../support/cli.js';
import { scratchFolder } from '../support/services.js';

const [archive, data, disk] = [scratchFolder(), scratchFolder(), scratchFolder()];
await writeTinyArchive(archive);
await cli(['migrate', '--data', data]);

/** Runs a script in which `run DIR` is `oonipipe run` on that database. */
function shell(script: string, prefix: string[] = []) {
  const run = `run() { "${process.execPath}" dist/cli/main.js run "${archive}" --data "$1"; }`;
  const [file, ...args] = [...prefix, 'bash', '-c', `${run}; ${script}`];
  return spawnSync(file!, args, { encoding: 'utf8', env: { ...process.env, CLICKHOUSE_URL: '', CONFIG_FILE: '' } });
}

it('refuses to run under a limit that would cut its files', () => {
  expect(shell(`ulimit -f 16; run ${data}`)).toMatchObject({ status: 1, stderr: expect.stringContaining('ulimit -f') });
});

// A mount namespace gives the test a small disk of its own.
const OWN_MOUNTS = ['unshare', '--map-root-user', '--mount'];
const smallDisk = `mount -t tmpfs -o size=16m tmpfs ${disk} && cp -a ${data}/. ${disk}`;

it.skipIf(shell(smallDisk, OWN_MOUNTS).status !== 0).each([
  ['full', `cat /dev/zero >${disk}/filler 2>/dev/null`],
  ['read-only', `mount -o remount,ro ${disk}`],
])('names a disk that is %s', (state, spoil) => {
  const { status, stderr } = shell(`${smallDisk}; ${spoil}; run ${disk}`, OWN_MOUNTS);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`its disk is ${state}`) });
  expect(stderr).not.toContain('Nothing was found');
});
