import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { startCli } from '../support/cli.js';
import { scratchFolder } from '../support/services.js';

it('serves on loopback, and with --watch turns new files into an event', async () => {
  const folder = scratchFolder();
  const child = startCli(['serve', '--watch', folder, '--port', '0', '--interval', '1', '--data', scratchFolder()]);
  onTestFinished(() => void child.kill());
  const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(await once(child.stdout, 'data')))!;
  const events = async () => ((await (await fetch(`${origin}/api/v1/events`)).json()) as any).results;
  expect(await events()).toEqual([]);
  await writeTinyArchive(folder);
  await expect.poll(events, { timeout: 150_000, interval: 500 }).toMatchObject([{ targets: ['news.example'] }]);
});
