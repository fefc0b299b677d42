import { expect, test } from 'vitest';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { cli, jsonLines } from '../support/cli.js';
import { command } from '../support/command.js';
import { scratchFolder, testServices } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';
import { tier2Row } from '../support/tier2-rows.js';

test('imported rows become an event that can be listed, marked and delivered', async () => {
  const slack = await slackWebhook();
  const services = await testServices();
  const run = (args: string) => command(services, args.split(' '), { ALERTS_SLACK_WEBHOOK_URL: slack.url });
  await services.db.insert('analysis_web_measurement', tinyVisits({ endsAt: Date.now() / 1000 }).map(tier2Row));
  await run('alerts pause --reason upgrade');
  expect((await run('alerts')).stdout).toMatch(/paused since 2.*UTC: upgrade/);
  expect((await run('detect')).stdout).toMatch(/1 event, 1 new or changed\nAlerts are paused/);

  const [{ event_id }] = jsonLines(
    (await run('events --cc xa --asn AS64496 --target https://www.News.example/ --format JSON')).stdout,
  );
  await run(`events mark ${event_id} confirmed --note maintenance`);
  await run('alerts resume');
  expect((await run('alerts send')).stdout).toBe('1 alert logged, 1 sent\n');
  expect((await run(`events show ${event_id}`)).stdout).toMatch(
    /^news.example blocked in XA.*Marked +confirmed: maintenance.*sent slack/s,
  );
  expect((await run('alerts test')).stdout).toBe('slack: sent\n');
  expect(jsonLines((await run('alerts log --limit 2 --format json')).stdout)).toMatchObject([
    { entry: 'test' },
    { entry: 'sent' },
  ]);
  expect(await cli(['events', '--kind', 'blocked', '--data', scratchFolder()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('blocking'),
  });
  await slack.close();
});
