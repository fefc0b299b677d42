import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../../cli/synthetic/demo-world.js';
import { backUp } from '../../../functions/backup/backup.js';
import { restore } from '../../../functions/backup/restore.js';
import { KEPT_TABLES } from '../../../functions/backup/tables.js';
import type { Services } from '../../../functions/platform/services.js';
import { updateReference } from '../../../functions/reference/update.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { scratchFolder, testServices } from '../../support/services.js';
import { slackWebhook } from '../../support/slack.js';
import { results } from '../../support/tables.js';

const [archive, location] = [scratchFolder(), scratchFolder()];
const { keys } = await writeTinyArchive(archive, { endsAt: Date.now() / 1000 });
const slack = await slackWebhook();
afterAll(slack.close);
const emptyDatabase = () =>
  testServices({ paths: [archive] }, { backup: { location }, alerts: { slack_webhook_url: slack.url } });

const original = await emptyDatabase();
await runWindow(original);
// New fingerprints make the hours be scored again, which leaves earlier verdicts to keep.
await updateReference(original, { set: 'fingerprints', source: folderWith(fingerprintFiles()) });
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

it('restores a wiped database, which is then rebuilt piecemeal and pages nobody again', async () => {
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
  await runWindow(wiped);
  expect(await results(wiped)).toEqual(await results(original));
  expect(slack.about('news.example')).toHaveLength(1);
});

it('decides for every table whether it can be rebuilt', async () => {
  const rebuildable =
    /^(schema_migrations|ledger_\w+|obs_\w+|measurements|measurement_uids|rejected_input|faulty_measurements|reference_checks|analysis_staging|analysis_by_target|analysis_targets|hourly_\w+)$/;
  const tables = await original.db.query<any>(
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree'",
  );
  expect(
    tables.filter(({ name }) => !rebuildable.test(name) && !KEPT_TABLES.some(({ table }) => table === name)),
  ).toEqual([]);
});

it('names a piece that is cut short or missing', async () => {
  const file = join(
    location,
    'tables',
    readdirSync(join(location, 'tables')).find((name) => name.startsWith('alert_log'))!,
  );
  const services = await emptyDatabase();
  writeFileSync(file, readFileSync(file).subarray(0, -20));
  await expect(restore(services)).rejects.toThrow(/Cannot restore tables\/alert_log/);
  rmSync(file);
  await expect(restore(services)).rejects.toThrow(/lacks tables\/alert_log.*Nothing was restored/);
});
