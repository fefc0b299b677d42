import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli, jsonLines, startCli } from '../support/cli.js';
import { demoRun } from '../support/demo.js';
import { scratchFolder } from '../support/services.js';

const { demo, data } = await demoRun();

it('says that it is synthetic, and shows the event that it planted', async () => {
  expect(demo).toMatchObject({ status: 0, stdout: expect.stringMatching(/synthetic[^]*Tier 5[^]*news\.example/) });
  const events = jsonLines((await cli(['events', '--format', 'json', '--data', data])).stdout);
  expect(events.filter(({ kind }) => kind === 'blocking')).toMatchObject([
    {
      probe_cc: 'XA',
      targets: ['chat.example', 'news.example', 'video.example'],
      layers: ['dns', 'tcp', 'tls'],
      status: 'ongoing',
    },
  ]);
});

it('leaves nothing stale', async () => {
  const [status] = jsonLines((await cli(['status', '--format', 'json', '--data', data])).stdout);
  expect(status).toMatchObject({
    objects: { pending: 0, failed: 0 },
    hours_scored: { stale: 0 },
    days_detected: { stale: 0 },
  });
  expect(status.measurements.distinct).toBe(status.measurements.read);
});

it('can be exported as Parquet and CSV', async () => {
  const query = 'SELECT probe_cc, count() > 0 AS some FROM obs_web GROUP BY 1 ORDER BY 1 LIMIT 1';
  expect((await cli(['sql', query, '--format', 'CSV', '--data', data])).stdout).toBe('"XA",1\n');
  const file = join(scratchFolder(), 'out.parquet');
  const child = startCli(['sql', query, '--format', 'Parquet', '--data', data]);
  for await (const chunk of child.stdout) appendFileSync(file, chunk);
  expect((await cli(['sql', `SELECT * FROM file('${file}')`, '--data', data])).stdout).toBe('XA\t1\n');
});

it('keeps formulas out of CSV, unless asked for exact values', async () => {
  const csv = async (...args: string[]) => (await cli(['sql', ...args, '--data', data])).stdout;
  const query = "SELECT '=1+1' AS format, -1 AS n ORDER BY format DESC";
  expect(await csv(query, '--format', 'csv')).toBe(`"format","n"\n"'=1+1",-1\n`);
  expect(await csv(`${query} FORMAT CSV SETTINGS format_csv_delimiter = ';'`)).toBe(`"'=1+1";-1\n`);
  expect(await csv(query, '--format', 'CSV', '--exact')).toBe('"=1+1",-1\n');
});

it('keeps the name and the hint of an error, and not the whole of a long statement', async () => {
  const { stderr } = await cli(['sql', `SELECT probe_c, '${'x'.repeat(5000)}' FROM events`, '--data', data]);
  expect(stderr).toMatch(/^.{0,100}`probe_c`.{0,300}Maybe you meant.*probe_cc/);
});

it('tells a second process that the database is in use', async () => {
  const holder = startCli([
    'sql',
    'SELECT sleepEachRow(1) FROM numbers(60) SETTINGS max_block_size = 1',
    '--data',
    data,
  ]);
  await expect
    .poll(() => existsSync(join(data, 'status')) && readFileSync(join(data, 'status'), 'utf8'), { timeout: 60_000 })
    .toContain(`PID: ${holder.pid}`);
  const second = await cli(['status', '--data', data]);
  holder.kill();
  await once(holder, 'close');
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`in use by another process (${holder.pid})`),
  });
});
