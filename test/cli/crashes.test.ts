import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cli, startCli } from '../support/cli.js';
import { scratchFolder } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';
import { ALL_RESULTS } from '../support/tables.js';

const archive = scratchFolder();
await writeTinyArchive(archive, { endsAt: Date.now() / 1000 });
const slack = await slackWebhook();
afterAll(slack.close);
const env = { ALERTS_SLACK_WEBHOOK_URL: slack.url };
const pages = () => slack.about('news.example').length;
const run = (data: string) => ['run', archive, '--data', data];

let pagesBefore = 0;

/** Runs to the end. The event must have been sent since the last call, and again only after a kill in mid-send. */
async function finished(data: string, { repeats = 0 } = {}) {
  expect(await cli(run(data), { env })).toMatchObject({ status: 0 });
  expect(pages() - pagesBefore).toBeGreaterThanOrEqual(1);
  expect(pages() - pagesBefore).toBeLessThanOrEqual(1 + repeats);
  pagesBefore = pages();
  const { stdout, status } = await cli(['sql', '-', '--data', data], { input: ALL_RESULTS });
  expect(status).toBe(0);
  return stdout.split('\n');
}

const undisturbed = await finished(scratchFolder());

/** Starts a run and resolves once it has logged that this step is done. */
async function runUntil(step: string, data: string) {
  const child = startCli(run(data), { env: { ...env, TELEMETRY_LOG_LEVEL: 'INFO' } });
  const closed = once(child, 'close');
  child.stdout.resume();
  const reached = new Promise((resolve) =>
    child.stderr.on('data', (chunk) => String(chunk).includes(`"step":"${step}"`) && resolve(step)),
  );
  await Promise.race([reached, closed]);
  return { child, closed };
}

it('ends with the same tables after kill -9 at seeded points of every stage', async () => {
  const data = scratchFolder();
  const random = seededRandom(7);
  // The first kill falls among the migrations.
  const first = startCli(run(data), { env });
  await setTimeout(random.between(600, 1000));
  first.kill('SIGKILL');
  await once(first, 'close');
  const signals = [];
  for (const step of ['plan', 'plan', 'ingest', 'count batches', 'quality', 'score', 'detect']) {
    const { child, closed } = await runUntil(step, data);
    await setTimeout(random.between(0, step === 'plan' ? 700 : 150));
    child.kill('SIGKILL');
    signals.push((await closed)[1]);
  }
  expect(signals.filter((signal) => signal === 'SIGKILL').length).toBeGreaterThanOrEqual(4);
  expect(await finished(data, { repeats: 1 })).toEqual(undisturbed);
});

it('stops at Ctrl-C without finishing, and the next run resumes', async () => {
  const data = scratchFolder();
  const { child, closed } = await runUntil('plan', data);
  let printed = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  child.kill('SIGINT');
  expect(await closed).toEqual([null, 'SIGINT']);
  expect(printed).toBe('');
  expect(await finished(data)).toEqual(undisturbed);
});

it('fails with the cause on a disk that fills up, and loses nothing once there is room', async ({ skip }) => {
  const disk = scratchFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', disk]).status !== 0)
    skip('mounting a small disk needs root');
  onTestFinished(() => void spawnSync('umount', [disk]));
  const data = join(disk, 'data');
  await cli(['migrate', '--data', data]);
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - 1200 * 1024));
  expect(await cli(run(data), { env })).toMatchObject({ status: 1, stderr: expect.stringMatching(/space/i) });
  rmSync(join(disk, 'ballast'));
  expect(await finished(data)).toEqual(undisturbed);
});
