import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { cli, startCli } from '../support/cli.js';
import { scratchFolder } from '../support/services.js';

const folder = scratchFolder();
const data = ['--data', join(folder, 'data')];
const run = (args: string[], input = '') => cli([...args, ...data], { input });

it('exports a missing probe id as null, whatever ends the statement', async () => {
  const id = 'ab'.repeat(32);
  await run(['sql', `INSERT INTO measurements (measurement_id, probe_id) VALUES ('a', ''), ('b', '${id}'), ('c', '')`]);
  const file = join(folder, 'all.parquet');
  const { stdout } = startCli(['sql', 'SELECT * FROM measurements; -- all', '--format', 'Parquet', ...data]);
  writeFileSync(file, await buffer(stdout));
  expect((await run(['sql', `SELECT count(), count(probe_id), max(probe_id) FROM file('${file}')`])).stdout).toBe(
    `3\t1\t${id}\n`,
  );
  const named = 'select probe_id AS `an id` from measurements order by measurement_id desc limit 2 format JSONEachRow';
  expect((await run(['sql', named])).stdout).toBe(`{"an id":null}\n{"an id":"${id}"}\n`);
});

it('adds a pasted fingerprint to the local ones, and says to rescore', async () => {
  const { stdout: header } = await run(['reference', 'overlay']);
  const row = (name: string, address: string) => {
    const cells: Record<string, string> = {
      name,
      scope: 'isp',
      location_found: 'dns',
      pattern_type: 'full',
      pattern: address,
    };
    return header
      .trim()
      .split(',')
      .map((column) => cells[column] ?? '')
      .join();
  };
  const file = join(folder, 'row.csv');
  writeFileSync(file, `\ufeff${header}${row('first', '192.88.99.1')}\r\n`);
  expect((await run(['reference', 'add', file])).status).toBe(0);
  expect(await run(['reference', 'add', '-'], `   ${row('second', '192.88.99.2')}`)).toMatchObject({
    stdout: expect.stringMatching(/2 local fingerprints\n +added local.second/),
    stderr: expect.stringContaining('oonipipe rescore --fingerprints current'),
  });
  expect(await run(['reference', 'add', '-'], `\n${row('third', '')}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('line 2: pattern'),
  });
});
