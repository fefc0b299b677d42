import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, it, vi } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../../cli/synthetic/demo-world.js';
import { INJECTED_ADDRESS } from '../../../cli/synthetic/measurement.js';
import { backUp } from '../../../functions/backup/backup.js';
import { restore } from '../../../functions/backup/restore.js';
import { KEPT_TABLES } from '../../../functions/backup/tables.js';
import { verify } from '../../../functions/ledger/verify/verify.js';
import type { Services } from '../../../functions/platform/services.js';
import { updateReference } from '../../../functions/reference/update.js';
import { HOUR, startOfDay } from '../../../functions/platform/time.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { startS3 } from '../../support/s3.js';
import { scratchFolder, testServices } from '../../support/services.js';
import { slackWebhook } from '../../support/slack.js';
import { results } from '../../support/tables.js';
import { findRclone } from '../../support/tools.js';

const [archive, location] = [scratchFolder(), scratchFolder()];
// The archive spans a midnight, so that a partial rebuild leaves a restored day undetected.
const endsAt = startOfDay(Date.now() / 1000 - 3 * HOUR) + 3 * HOUR;
const { keys } = await writeTinyArchive(archive, { endsAt });
const slack = await slackWebhook();
afterAll(slack.close);
const emptyDatabase = () =>
  testServices({ paths: [archive] }, { backup: { location }, alerts: { slack_webhook_url: slack.url } });

const original = await emptyDatabase();
await runWindow(original);
// A new fingerprint confirms the block, which leaves earlier verdicts to keep.
await updateReference(original, {
  set: 'fingerprints',
  source: folderWith(fingerprintFiles({ dns: [{ pattern: INJECTED_ADDRESS }] })),
});
await runWindow(original);
await original.db.insert('analysis_web_measurement', [
  {
    measurement_uid: 'imported',
    domain: 'old.example',
    probe_cc: 'XB',
    probe_asn: 1,
    measurement_start_time: '2019-01-01 00:00:00.123',
    dns_blocked: 0.9,
  },
]);
await runWindow(original);
const first = await backUp(original);

async function keptRows({ db }: Services) {
  const rows: Record<string, unknown[]> = {};
  for (const { table, where = '1' } of KEPT_TABLES)
    rows[table] = await db.query(
      `SELECT toJSONString(tuple(*)) AS row FROM ${table} FINAL WHERE ${where} ORDER BY row`,
    );
  return rows;
}

it('writes no piece twice', async () => {
  expect(first.pieces_written).toBe(first.pieces);
  expect(await backUp(original)).toMatchObject({ rows: first.rows, pieces_written: 0 });
});

it('restores a wiped database, which is then rebuilt piecemeal and alerts nobody again', async () => {
  const kept = await keptRows(original);
  for (const table of [
    'alert_log',
    'folded_events',
    'analysis_history',
    'fingerprints_dns_snapshots',
    'analysis_web_measurement',
  ])
    expect(kept[table], table).not.toEqual([]);
  const wiped = await emptyDatabase();
  await restore(wiped);
  await restore(wiped);
  expect(await keptRows(wiped)).toEqual(kept);

  await runWindow({ ...wiped, paths: [join(archive, keys[0]!)] });
  expect(await verify(wiped)).toMatchObject({ losses: [] });
  await runWindow(wiped);
  expect(await results(wiped)).toEqual(await results(original));
  expect(slack.about('news.example')).toHaveLength(1);
});

it('restores what a loss took, though backups were made since, until one is made of a restored database', async () => {
  const config = { ...original.config, backup: { location: scratchFolder() } };
  const [lost, another] = [
    { ...(await emptyDatabase()), config },
    { ...(await emptyDatabase()), config },
  ];
  const before = await backUp({ ...original, config });
  await backUp(lost);
  await backUp(lost);
  expect(await restore(another)).toMatchObject({ earlier: [before.name] });
  expect(await keptRows(another)).toEqual(await keptRows(original));

  const whole = await backUp(another);
  expect(await restore(lost)).toMatchObject({ name: whole.name, earlier: [] });

  // One table is lost, and the ledger is not.
  const last = await backUp(lost);
  await lost.db.command('TRUNCATE TABLE alert_log');
  await backUp(lost);
  await backUp(lost);
  expect(await restore(lost)).toMatchObject({ earlier: [last.name] });
  expect(await keptRows(lost)).toEqual(await keptRows(original));
});

it('decides for every table whether it can be rebuilt', async () => {
  const rebuildable =
    /^(schema_migrations|ledger_\w+|obs_\w+|measurements|other_measurements|measurement_uids|rejected_input|faulty_measurements|reference_checks|event_detector_(cusums|weighings)|analysis_staging|analysis_replaced|analysis_by_target|analysis_targets|votes|source_hours|oddities|(day|month|network|target)_counts|detector_checkpoints)$/;
  const tables = await original.db.query<any>(
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree'",
  );
  expect(
    tables.filter(({ name }) => !rebuildable.test(name) && !KEPT_TABLES.some(({ table }) => table === name)),
  ).toEqual([]);
});

const logFile = () =>
  join(
    location,
    'tables',
    readdirSync(join(location, 'tables')).find((name) => name.startsWith('alert_log'))!,
  );
const untouched = await emptyDatabase();

it.each<[string, (bytes: Buffer) => Uint8Array]>([
  ['cut short', (bytes) => bytes.subarray(0, -20)],
  ['emptied', () => Buffer.alloc(0)],
  ['changed in one bit', (bytes) => bytes.map((byte, at) => (at === 60 ? byte ^ 1 : byte))],
  ['short of a row', (bytes) => gzipSync(gunzipSync(bytes).toString().replace(/.*\n/, ''))],
])('restores nothing from a backup with a piece that is %s, and the next backup mends it', async (_, spoil) => {
  const whole = readFileSync(logFile());
  writeFileSync(logFile(), spoil(whole));
  await expect(restore(untouched)).rejects.toThrow(/damaged in tables\/alert_log.*Nothing was restored/);
  expect(Object.values(await keptRows(untouched)).flat()).toEqual([]);
  expect(await backUp(original)).toMatchObject({ pieces_written: 1, pieces_mended: 1 });
  expect(gunzipSync(readFileSync(logFile()))).toHaveLength(gunzipSync(whole).length);
});

it('names a piece that is missing', async () => {
  rmSync(logFile());
  await expect(restore(untouched)).rejects.toThrow(/lacks tables\/alert_log.*Nothing was restored/);
});

it.skipIf(!findRclone())('mends a piece in a bucket that was spoilt after a backup had checked it', async () => {
  const buckets = scratchFolder();
  mkdirSync(join(buckets, 'kept'));
  vi.stubEnv('AWS_ENDPOINT_URL_S3', await startS3(buckets));
  const services = { ...original, config: { ...original.config, backup: { location: 's3://kept' } } };
  await backUp(services);
  expect(await backUp(services)).toMatchObject({ pieces_written: 0 });
  writeFileSync(join(buckets, 'kept/tables', readdirSync(join(buckets, 'kept/tables'))[0]!), 'spoilt');
  expect(await backUp(services)).toMatchObject({ pieces_written: 1, pieces_mended: 1 });
});
