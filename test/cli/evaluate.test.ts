import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { scoreEvent, scoreInterval } from '../../cli/evaluate/score.js';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { deliver } from '../../functions/alerts/deliver.js';
import { DAY, fromIso, HOUR, toIso } from '../../functions/platform/time.js';
import { listBlocks } from '../../functions/queries/blocks.js';
import { cli, jsonLines } from '../support/cli.js';
import { command } from '../support/command.js';
import { scratchFolder, testServices } from '../support/services.js';
import { addVisits, detectEvents, insertRows, tier2Row } from '../support/tier2-rows.js';

const loaded = await testServices();
const run = (...args: string[]) => command(loaded, args);
const END = fromIso('2025-06-20');
const visits = tinyVisits({ endsAt: END });
const failed = visits.find(({ outcome }) => outcome !== 'ok')!;
const [blocked, spared] = [failed, visits.find(({ url }) => url !== failed.url)!].map(({ url }) => new URL(url).host);
const at = (time: number) => toIso(time).replace('Z', '');
let event: any;

beforeAll(async () => {
  await addVisits(loaded, visits);
  [event] = jsonLines((await run('events', '--format', 'json')).stdout);
});

function fileWith(content: unknown) {
  const path = join(scratchFolder(), 'labels.json');
  writeFileSync(path, typeof content === 'string' ? content : `\uFEFF${JSON.stringify(content)}`);
  return path;
}

const evaluate = (content: unknown, ...flags: string[]) => run('evaluate', fileWith(content), ...flags);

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
    label,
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
      unusable: 2,
      commands: ['oonipipe run --archive --cc XB --from 2024-03-01 --to 2024-03-27 --test-name signal,telegram'],
    },
  ]);
  expect(stderr).toMatch(/labels\.json, event 6: onset_earliest/);
  expect(stderr).toMatch(/event 7: it repeats event 1/);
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

it('finds a label on the return of a block, with the delay of that return', async () => {
  const services = await testServices();
  await addVisits(
    services,
    [0, 3, 6].flatMap((days) => tinyVisits({ endsAt: END + days * DAY })),
  );
  expect((await listBlocks(services.db))[0]!.interval_starts).toHaveLength(3);
  const onset = END + 3 * DAY - 3 * HOUR;
  const score = await scoreEvent(services.db, {
    ...{ event_id: 'a', title: '', probe_cc: 'XA', asn_scope: [], target_set: [blocked!], test_names: [] },
    ...{ event_class: 'true_event', event_kind: 'blocking' },
    ...{ onset_earliest: onset, onset_latest: onset, resolution_latest: onset + 5 * HOUR },
  });
  expect(score).toMatchObject({ result: 'found', delay_hours: [1, 1] });
});

it('counts an alert that was sent and then retracted', async () => {
  const services = await testServices();
  await addVisits(services, visits);
  await deliver({ ...services, now: () => END });
  const rescored = visits.map((visit) => tier2Row({ ...visit, outcome: 'ok' }));
  await services.db.command('TRUNCATE TABLE analysis_web_measurement');
  await insertRows(services.db, rescored);
  await detectEvents(services);
  expect(await listBlocks(services.db)).toEqual([]);
  const quiet = {
    ...{ interval_id: 'a', probe_cc: 'XA', probe_asn: failed.probe.probe_asn, sampling_weight: 1 },
    ...{ window_start: END - 4 * HOUR, window_end: END, verdict: 'quiet_observed' as const },
  };
  expect((await scoreInterval(services.db, { ...quiet, domain: blocked! })).result).toBe('alerted');
  expect((await scoreInterval(services.db, { ...quiet, domain: spared! })).result).toBe('silent');
});

it('weighs sensitivity and specificity over the labelled measurements that are loaded', async () => {
  const [bad, good] = [
    visits.filter(({ outcome }) => outcome !== 'ok'),
    visits.filter(({ outcome }) => outcome === 'ok'),
  ];
  const labelled = (visit: any, label: string, sampling_weight: number) => ({
    measurement_uid: (tier2Row(visit) as any).measurement_uid,
    label,
    sampling_weight,
  });
  const labels = [
    ...[labelled(bad[0], 'blocked', 90), labelled(good[0], 'Blocked', 10)],
    ...[labelled(good[1], 'ok', 900), labelled(good[2], 'down', 95), labelled(bad[1], 'ok', 5)],
    ...[labelled(bad[2], 'unusable', 50), { ...labelled(bad[3], 'ok', 50), superseded_by: 'x' }],
    ...[labelled(bad[0], 'ok', 1), labelled(bad[4], 'perhaps', 1)],
    {
      ...{ measurement_uid: '20260707021121.669556_CA_webconnectivity_84d3ee8601438249', label: 'blocked' },
      ...{ probe_cc: 'CA', test_name: 'web_connectivity', sampling_weight: 1000 },
    },
  ];
  const { stdout, stderr } = await evaluate({ labels });
  expect(stdout).toContain('Sensitivity: 90.00% by weight (1 of 2 blocked measurements).');
  expect(stdout).toContain('Specificity: 99.50% by weight (2 of 3 unblocked measurements).');
  expect(stdout).toContain('--from 2026-07-07T02 --to 2026-07-07T03 --cc CA --test-name web_connectivity');
  expect(stderr).toMatch(/label 8: it repeats label 1\n.*label 9: label/);
});

it('exports marks as labels, and scores against them with or without the file', async () => {
  const mark = (...words: string[]) => run('events', 'mark', event.event_id, ...words);
  await mark('false', '--author', 'first', '--private-note', 'a source said so');
  await mark('confirmed', '--author', 'second', '--note', 'A court order');
  const [block] = jsonLines((await run('blocks', '--format', 'json')).stdout);
  await run('blocks', 'mark', block.block_id, 'false');

  const { stdout } = await run('labels');
  const { events } = JSON.parse(stdout);
  expect(events).toMatchObject([
    { event_class: 'false_positive_event', adjudicator: 'first', superseded_by: events[1].event_id },
    { event_class: 'true_event', rationale: 'A court order', target_set: event.sites, mechanisms: event.mechanisms },
    { event_class: 'false_positive_event', asn_scope: [block.probe_asn], superseded_by: null },
  ]);
  expect(stdout).not.toContain('a source');
  const own = jsonLines((await run('evaluate', '--format', 'json')).stdout);
  expect(own.at(-1).results).toEqual({ found: 1, 'false alert': 1 });
  expect(jsonLines((await evaluate(stdout, '--format', 'json')).stdout).slice(0, 2)).toEqual(own.slice(0, 2));
});

it.each([
  ['{"events": [', /labels\.json as JSON/],
  ['[]', /labels\.json is no export of labels/],
])('refuses %s', async (text, message) => {
  expect(await cli(['evaluate', fileWith(text), '--data', scratchFolder()])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
