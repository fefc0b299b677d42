import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { DAY, fromIso, HOUR, toIso } from '../../functions/platform/time.js';
import { cli, jsonLines } from '../support/cli.js';
import { scratchFolder } from '../support/services.js';
import { tier2Row } from '../support/tier2-rows.js';

const data = ['--data', scratchFolder()];
const END = fromIso('2025-06-20');
const visits = tinyVisits({ endsAt: END });
const failed = visits.find(({ outcome }) => outcome !== 'ok')!;
const [blocked, spared] = [failed, visits.find(({ url }) => url !== failed.url)!].map(({ url }) => new URL(url).host);
const at = (time: number) => toIso(time).replace('Z', '');
let event: any;

beforeAll(async () => {
  const input = `INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${visits.map((visit) => JSON.stringify(tier2Row(visit))).join('\n')}`;
  expect(await cli(['sql', '-', ...data], { input })).toMatchObject({ status: 0 });
  await cli(['detect', ...data]);
  [event] = jsonLines((await cli(['events', '--format', 'json', ...data])).stdout);
});

function evaluate(content: unknown, ...flags: string[]) {
  const path = join(scratchFolder(), 'labels.json');
  writeFileSync(path, typeof content === 'string' ? content : `\uFEFF${JSON.stringify(content)}`);
  return cli(['evaluate', path, ...flags, ...data]);
}

it('says of each event whether it was found, and how to load the others', async () => {
  const onset = fromIso(event.started_at);
  const label = {
    event_id: 'a',
    probe_cc: 'xa',
    target_set: [`WWW.${blocked}`],
    onset_earliest: at(onset - HOUR),
    onset_latest: at(onset),
  };
  const elsewhere = {
    ...label,
    probe_cc: 'XB',
    test_names: ['telegram'],
    onset_earliest: '2024-03-15',
    onset_latest: '2024-03-16',
  };
  const events = [
    label,
    { ...label, target_set: [spared], resolution_latest: at(END) },
    elsewhere,
    { ...elsewhere, test_names: ['signal'], onset_earliest: '2024-03-20', onset_latest: '2024-03-20' },
    { ...label, superseded_by: 'a' },
    { ...label, onset_earliest: 'soon' },
  ];
  const { stdout, stderr } = await evaluate({ events }, '--format', 'json');
  const delay = (fromIso(event.detected_at) - onset) / HOUR;
  expect(jsonLines(stdout)).toMatchObject([
    { result: 'found', delay_hours: [delay, delay + 1], event_ids: [event.event_id] },
    { result: 'missed' },
    { result: 'not loaded' },
    { result: 'not loaded' },
    {
      superseded: 1,
      unusable: 1,
      commands: ['oonipipe run --archive --cc XB --from 2024-03-01 --to 2024-03-27 --test-name signal,telegram'],
    },
  ]);
  expect(stderr).toMatch(/labels\.json, event 6: onset_earliest/);
});

it('weighs false alerts over the quiet intervals that are loaded', async () => {
  const quiet = {
    ...{ interval_id: 'a', probe_cc: 'XA', probe_asn: failed.probe.probe_asn, verdict: 'quiet_observed' },
    ...{ window_start: at(fromIso(event.started_at)), window_end: at(END) },
  };
  const intervals = [
    { ...quiet, domain: blocked, sampling_weight: 10 },
    { ...quiet, domain: spared, sampling_weight: 390 },
    { ...quiet, domain: blocked, sampling_weight: 50, verdict: 'event_present' },
    { ...quiet, domain: 'other.example', sampling_weight: 1000 },
    // Only the first hours of its week are loaded.
    { ...quiet, domain: spared, sampling_weight: 1000, window_end: at(END + 6 * DAY) },
  ];
  expect((await evaluate({ intervals })).stdout).toContain('False alerts: 1 in 2 quiet intervals, or 2.50% by weight.');
});

it.each([
  ['{"events": [', /labels\.json as JSON/],
  ['[]', /labels\.json is no export of labels/],
])('refuses %s', async (text, message) => {
  expect(await evaluate(text)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
