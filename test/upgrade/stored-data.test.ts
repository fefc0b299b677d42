import { cpSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { cli, jsonLines } from '../support/cli.js';
import { fingerprintFiles, folderWith } from '../support/reference.js';
import { releasedCli } from '../support/released.js';
import { scratchFolder } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';

const [archive, data, backup, restored] = [scratchFolder(), scratchFolder(), scratchFolder(), scratchFolder()];

/** Columns of the release, which every later one must give back unchanged. */
const STORED = {
  measurements: 'measurement_id, measurement_uid, session_id, arrival_time',
  obs_web: 'measurement_id, observation_idx, hostname, ip, dns_failure, tls_failure, http_response_body_sha1',
  analysis_web_measurement: 'measurement_id, target, verdict, mechanism, rule_set',
  alert_log: 'alert_id, entry, event_id',
  fingerprints_dns_snapshots: 'snapshot_id, name, pattern',
};
const READ = `SELECT * FROM (${Object.entries(STORED)
  .map(([table, columns]) => `SELECT '${table}' AS table, toJSONString((${columns})) AS row FROM ${table}`)
  .join(' UNION ALL ')}) ORDER BY table, row SETTINGS final = 1`;

const rowsIn = async (folder: string, command = cli) =>
  jsonLines((await command(['sql', READ, '--format', 'JSONEachRow', '--data', folder])).stdout);
const only = (rows: any[], ...tables: string[]) => rows.filter(({ table }) => tables.includes(table));

function copyOf(folder: string): string {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

const slack = await slackWebhook();
const env = { ALERTS_SLACK_WEBHOOK_URL: slack.url };
afterAll(() => slack.close());

let released: any[];
let event_id: string;
beforeAll(async () => {
  await writeTinyArchive(archive, { endsAt: Date.now() / 1000 });
  await releasedCli(['reference', 'update', '--fingerprints', folderWith(fingerprintFiles()), '--data', data]);
  await releasedCli(['run', archive, '--data', data], { env });
  [{ event_id }] = jsonLines((await releasedCli(['events', '--format', 'json', '--data', data])).stdout);
  await releasedCli(['events', 'mark', event_id, 'confirmed', '--data', data]);
  await releasedCli(['backup', backup, '--data', data]);
  released = await rowsIn(data, releasedCli);
  expect(new Set(released.map(({ table }) => table))).toEqual(new Set(Object.keys(STORED)));
});

it('finds and heals what a database of the release lost when its files were cut', async () => {
  const cut = copyOf(data);
  for (const table of ['measurements', 'obs_web'].map((name) => join(cut, 'data/default', name))) {
    for (const file of readdirSync(table, { recursive: true }) as string[])
      if (file.endsWith('data.bin')) truncateSync(join(table, file), 100);
  }
  expect((await cli(['status', '--data', cut])).stderr).toContain('Run `oonipipe verify`');
  expect(await cli(['verify', '--data', cut])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/288 of measurements.*detached parts, of measurements, obs_web/s),
  });
  expect(await cli(['run', archive, '--data', cut])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('288 ingested'),
    stderr: expect.stringContaining('288 of measurements'),
  });
  expect(await cli(['verify', '--data', cut])).toMatchObject({ status: 0 });
});

it("opens the release's database whole, reads no object again, keeps its mark and id, and alerts nobody", async () => {
  const filters = { table: 'alert_log', row: '["","added",""]' };
  expect(await rowsIn(data)).toEqual([filters, ...released]);
  expect((await cli(['alerts', 'forget', 'slack', '--data', copyOf(data)])).status).toBe(0);
  expect((await cli(['verify', '--data', data])).stdout).toBe('Checked 8 objects and 8 hours: no row is missing.\n');
  const { status, stdout } = await cli(['run', archive, '--data', data], { env });
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('8 objects found, 0 read') });
  expect(jsonLines((await cli(['events', '--format', 'json', '--data', data])).stdout)).toMatchObject([
    {
      kind: 'blocking',
      probe_cc: 'XA',
      targets: ['news.example'],
      mark: 'confirmed',
      n_blocks: expect.toSatisfy((n) => n > 0),
    },
  ]);
  expect(await cli(['events', 'mark', event_id, 'confirmed', '--data', data])).toMatchObject({ status: 0 });
  expect(slack.messages).toEqual([expect.stringContaining('news.example')]);
});

it('sends no correction for an event that was marked false with the release, but does for a later mark', async () => {
  const own = await slackWebhook();
  onTestFinished(() => own.close());
  const options = { env: { ALERTS_SLACK_WEBHOOK_URL: own.url } };
  const [marked, unmarked] = [scratchFolder(), scratchFolder()];
  await releasedCli(['run', archive, '--data', marked], options);
  cpSync(marked, unmarked, { recursive: true, verbatimSymlinks: true });
  await releasedCli(['events', 'mark', event_id, 'false', '--data', marked], options);
  const ofAnother = `INSERT INTO event_marks SELECT * REPLACE (
    'older' AS event_id, 'confirmed' AS mark, now64(6) AS marked_at, started_at - 2e6 AS started_at, last_detected_at - 2e6 AS last_detected_at
  ) FROM event_marks`;
  await releasedCli(['sql', ofAnother, '--data', marked]);
  // Migrations are dated to the second.
  await setTimeout(1000);
  expect(await cli(['run', archive, '--data', marked], options)).toMatchObject({ status: 0 });
  expect(own.messages).toHaveLength(1);
  await cli(['events', 'mark', event_id, 'false', '--data', unmarked], options);
  expect(own.messages.slice(1)).toEqual([expect.stringContaining('Correction')]);
});

it("restores the release's backup, and gives its measurements the same identities", async () => {
  expect(await cli(['restore', backup, '--data', restored])).toMatchObject({ status: 0 });
  expect((await cli(['alerts', 'forget', 'slack', '--data', copyOf(restored)])).status).toBe(0);
  expect(await cli(['run', archive, '--data', restored])).toMatchObject({ status: 0 });
  const rows = await rowsIn(restored);
  const exact = ['measurements', 'fingerprints_dns_snapshots'];
  expect(only(rows, ...exact)).toEqual(only(released, ...exact));
  expect(rows).toEqual(expect.arrayContaining(only(released, 'alert_log')));
});
