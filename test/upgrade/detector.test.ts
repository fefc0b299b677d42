// A database of format 2 holds the events of another detector, some of which this one does not find.
import { expect, it, onTestFinished } from 'vitest';
import { tier2Row } from '../../bench/scorecard/tier2.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cause, visitsOf } from '../../cli/synthetic/world.js';
import { DAY, HOUR, startOfHour } from '../../functions/platform/time.js';
import { cli, jsonLines } from '../support/cli.js';
import { releasedCli } from '../support/released.js';
import { scratchFolder } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';

const NOW = startOfHour(Date.now() / 1000);
const UPGRADED = NOW - 2 * HOUR;
const range = { from: NOW - 4 * DAY, to: NOW };
const since = { from: NOW - 40 * HOUR, to: NOW };
const urlOf = (probe_cc: string) => `https://${probe_cc.toLowerCase()}.example/`;
const COUNTRIES = ['XA', 'XB', 'XC', 'XD'];
const world = {
  range,
  urls: COUNTRIES.map(urlOf),
  urlShare: (url: string, { probe_cc }: { probe_cc: string }) => +(url === urlOf(probe_cc)),
  networks: COUNTRIES.map((probe_cc) => ({ probe_cc, probe_asn: 64500, probes: 60, sessionsPerHour: 4 })),
  influences: [
    cause('tls_reset', { probe_cc: 'XA', range: since }),
    // Timeouts for a part of the observers were a block, and are now suspected.
    cause('tcp_timeout', { probe_cc: 'XB', range: since }, 0.3),
    cause('dns_injection', { probe_cc: 'XC' }),
    cause('tls_reset', { probe_cc: 'XD', range: { from: since.from, to: NOW - 20 * HOUR } }),
  ],
};
const visits = [...visitsOf(world, seededRandom(2))];

function inserting(when: (time: number) => boolean) {
  const rows = visits.filter(({ time }) => when(time)).map((visit) => JSON.stringify(tier2Row(visit)));
  return { input: `INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${rows.join('\n')}` };
}

it('keeps marks and announced ids, leads each old id somewhere, and sends nothing for the upgrade', async () => {
  const slack = await slackWebhook();
  onTestFinished(() => slack.close());
  const [data, backup] = [['--data', scratchFolder()], scratchFolder()];
  const env = { ALERTS_SLACK_WEBHOOK_URL: slack.url };
  const released = (args: string[], options = {}) => releasedCli([...args, ...data], options, 2);
  await released(
    ['sql', '-'],
    inserting((time) => time < UPGRADED),
  );
  await released(['detect'], { env });
  const old = jsonLines((await released(['events', '--format', 'json'])).stdout).sort((a, b) =>
    a.probe_cc.localeCompare(b.probe_cc),
  );
  expect(old.map(({ kind }) => kind)).toEqual(['blocking', 'blocking', 'standing', 'blocking']);
  await released(['events', 'mark', old[0].event_id, 'confirmed', '--note', 'Checked'], { env });
  await released(['events', 'mark', old[3].event_id, 'false'], { env });
  await released(['backup', backup]);
  const sent = slack.messages.length;
  expect(sent).toBe(4);

  const listed = async (at = data) => jsonLines((await cli(['events', '--format', 'json', ...at])).stdout);
  const ids = (events: any[]) => events.map(({ event_id }) => event_id).sort();
  expect(ids(await listed())).toEqual(ids(old));
  expect(await cli(['detect', ...data], { env })).toMatchObject({ status: 0 });
  await cli(
    ['sql', '-', ...data],
    inserting((time) => time >= UPGRADED),
  );
  expect(await cli(['detect', ...data], { env })).toMatchObject({ status: 0 });
  expect(slack.messages.slice(sent)).toEqual([]);

  const found = [];
  for (const { event_id } of old)
    found.push(...jsonLines((await cli(['events', 'show', event_id, '--format', 'json', ...data])).stdout));
  expect(found).toMatchObject([
    { kind: 'blocking', status: 'ongoing', mark: 'confirmed', mark_note: 'Checked' },
    { event_id: old[1].event_id, status: 'retracted' },
    { kind: 'standing', status: 'ongoing', targets: ['xc.example'] },
    { kind: 'blocking', status: 'ended', mark: 'false' },
  ]);

  const restored = ['--data', scratchFolder()];
  expect(await cli(['restore', backup, ...restored])).toMatchObject({ status: 0 });
  expect(ids(await listed(restored))).toEqual(ids(old));
  expect(await cli(['detect', ...restored], { env })).toMatchObject({ status: 0 });
  expect(slack.messages.slice(sent)).toEqual([]);
  expect((await cli(['events', 'show', old[0].event_id, ...restored])).stdout).toMatch(
    /History .*: confirmed. Checked/,
  );
  expect(JSON.parse((await cli(['labels', ...restored])).stdout).events).toMatchObject([
    { probe_cc: 'XA', event_class: 'true_event', adjudicator: '', superseded_by: null },
    { probe_cc: 'XD', event_class: 'false_positive_event', adjudicator: '', superseded_by: null },
  ]);
});
