import { describe, expect, it, onTestFinished } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../../cli/synthetic/demo-world.js';
import { exportToCollector } from '../../../functions/health/opentelemetry.js';
import { DAY, HOUR, toIso } from '../../../functions/platform/time.js';
import { CHECKS } from '../../../functions/queries/health/checks.js';
import { diskReading, sampleDisk } from '../../../functions/queries/health/disk.js';
import { listen } from '../../support/http.js';
import { scratchFolder, testServices } from '../../support/services.js';
import { slackWebhook } from '../../support/slack.js';

const now = Math.floor(Date.now() / 1000);
const folder = scratchFolder();
await writeTinyArchive(folder, { endsAt: now });
const slack = await slackWebhook();
slack.status = 500;
const services = await testServices({ paths: [folder] }, { alerts: { slack_webhook_url: slack.url } });
await runWindow(services);
await slack.close();
const { db } = services;
const read = (name: string, later = 0) =>
  CHECKS.find((check) => check.name === name)!.read({ ...services, now: () => now + 60 + later });

it.each(['ingest-freshness', 'score-freshness', 'detect-freshness', 'undelivered-alerts'])(
  '%s passes now, and fails five hours on',
  async (name) => {
    expect([(await read(name)).ok, (await read(name, 5 * HOUR)).ok]).toEqual([true, false]);
  },
);

it('backup-age fails with no backup, and with an old one', async () => {
  expect(await read('backup-age')).toMatchObject({ ok: false, value: null });
  await db.insert('ledger_backups', [{ name: 'one', finished_at: now }]);
  expect([(await read('backup-age')).ok, (await read('backup-age', 7 * HOUR)).ok]).toEqual([true, false]);
});

it.each([
  ['netinfo', 90, true],
  ['netinfo', 110, false],
  ['asnmeta', 210, false],
  ['fingerprints', 400, true],
])('the check of %s, whose source answers with a revision %i days old, passes: %s', async (reference_set, days, ok) => {
  await db.command('TRUNCATE TABLE reference_snapshots');
  await db.insert('reference_snapshots', [{ reference_set, snapshot_id: 'a', valid_from: toIso(now - days * DAY) }]);
  await db.insert('reference_checks', [{ reference_set, outcome: 'unchanged' }]);
  expect(await read(`reference-${reference_set}`)).toMatchObject({ ok });
});

describe('disk-space', () => {
  /** A week of hourly samples that ends at 100 GB, with merges that take 5 GB for a while. */
  const week = (gigabytesInDay: number, hours = 168) =>
    Array.from(
      { length: hours },
      (_, age) => [now - age * HOUR, (100 + (gigabytesInDay * age) / 24 - (age % 5 ? 0 : 5)) * 1e9] as const,
    );

  it.each([
    ['a level disk', week(0), 200, { ok: true }],
    ['one that is full in 40 days', week(1.5), 200, { ok: true }],
    ['one that is full in 20', week(3), 200, { ok: false, value: expect.closeTo(20, -0.5) }],
    ['a busy first morning', week(50, 6), 200, { ok: true, value: null }],
    ['no room to merge', [], 600, { ok: false, value: 0 }],
  ])('judges %s', (_, samples, own, expected) => {
    expect(diskReading({ free_bytes: 100e9, own_bytes: own * 1e9, samples })).toMatchObject(expected);
  });

  it('forecasts from the samples of its own server', async () => {
    await sampleDisk({ ...services, now: () => now });
    expect(await read('disk-space')).toMatchObject({ ok: true, value: null });
    await db.command(
      `INSERT INTO ledger_disk SELECT host, checked_at - INTERVAL 2 DAY, intDiv(5 * free_bytes, 2) FROM ledger_disk`,
    );
    expect(await read('disk-space')).toMatchObject({ ok: false, value: 1 });
  });
});

describe('a check on content passes, until', () => {
  it('more than one entry in a hundred is rejected', async () => {
    expect(await read('reject-rate')).toMatchObject({ ok: true, value: 0 });
    await db.insert('ledger_ingests', [
      { object_key: 'bad', status: 'done', n_read: 12, n_rejected: 12, row_version: now * 1e6 },
    ]);
    expect(await read('reject-rate')).toMatchObject({ ok: false, value: 4 });
  });

  it('probes report a failure of a new name', async () => {
    expect(await read('unknown-failures')).toMatchObject({ ok: true, value: 0 });
    const failed = (_: unknown, index: number) => ({
      measurement_id: String(index),
      measurement_start_time: toIso(now),
      tls_failure: 'brand_new_error',
    });
    await db.insert('obs_web', Array.from({ length: 50 }, failed));
    expect(await read('unknown-failures')).toMatchObject({
      ok: false,
      detail: expect.stringContaining('brand_new_error'),
    });
  });

  it('a rule that fired every day stops while data goes on', async () => {
    const day = (age: number, rule: string) =>
      Array.from({ length: 100 }, (_, index) => ({
        measurement_uid: `${age}/${rule}/${index}`,
        measurement_start_time: toIso(now + 100 * DAY - age * DAY),
        top_dns_rule_id: rule,
      }));
    const week = [1, 2, 3, 4, 5, 6, 7].flatMap((age) => [...day(age, 'steady'), ...day(age, 'stopping')]);
    await db.insert('analysis_web_measurement', week);
    expect(await read('silent-rules', 100 * DAY)).toMatchObject({ ok: true });
    await db.insert('analysis_web_measurement', [...day(0, 'steady'), ...day(0, 'other')]);
    expect(await read('silent-rules', 100 * DAY)).toMatchObject({ ok: false, detail: 'dns.stopping' });
  });
});

it('exports results to an OpenTelemetry collector', async () => {
  const received: any[] = [];
  const collector = await listen(
    ({ url }, body, response) => received.push({ url, ...JSON.parse(body.toString()) }) && response.end('{}'),
  );
  onTestFinished(collector.close);
  const result = { name: 'backup-age', ok: false, value: 7.5, detail: '', unit: 'hours', severity: 'routine' } as const;
  await exportToCollector([result], {
    ...services.config,
    telemetry: { prometheus: false, otlp_endpoint: collector.url },
  });
  expect(received[0].url).toBe('/v1/metrics');
  const { metrics } = received[0].resourceMetrics[0].scopeMetrics[0];
  expect(metrics.map(({ name, gauge }: any) => [name, gauge.dataPoints[0].asDouble])).toEqual([
    ['oonipipe.check.failing', 1],
    ['oonipipe.check.value', 7.5],
  ]);
});
