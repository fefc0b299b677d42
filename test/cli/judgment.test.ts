import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { runWindow } from '../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { queryOne } from '../../functions/platform/database/database.js';
import { listRules } from '../../rules/registry.js';
import { cli, jsonLines } from '../support/cli.js';
import { command } from '../support/command.js';
import { fingerprintFiles, folderWith } from '../support/reference.js';
import { scratchFolder, testServices } from '../support/services.js';

const folder = scratchFolder();
const services = await testServices({ paths: [folder] });
const oonipipe = (...args: string[]) => command(services, args);
const json = async (...args: string[]) => jsonLines((await oonipipe(...args, '--format', 'json')).stdout);
const STATE = `SELECT (SELECT sum(cityHash64(measurement_uid, verdict, row_version)) FROM analysis_web_measurement),
  (SELECT count() FROM system.databases), (SELECT count() FROM events)`;

function overrides(text: string) {
  const path = join(scratchFolder(), 'overrides.toml');
  writeFileSync(path, text);
  return path;
}

beforeAll(async () => {
  await writeTinyArchive(folder);
  await runWindow(services);
});

test('a dry run shows the verdicts and events that other weights would change, and changes nothing', async () => {
  const before = await services.db.query(STATE);
  const path = overrides(`dns.dns_system_answer_unmatched.weights = [0.4, 0.6, 0]
    dns.tls_inconsistent_not_in_ctrl.weights = [0.4, 0.6, 0]
    dns.bogon_not_in_ctrl.weights = [0.4, 0.6, 0]
    tls.failure_ctrl_ok_reset.weights = [0.4, 0.6, 0]`);
  const [result] = await json('rescore', '--dry-run', '--overrides', path);
  expect(result).toMatchObject({
    hours: 8,
    from_tier_2: 8,
    events_lost: [{ kind: 'blocking', targets: ['news.example'] }],
  });
  const change = { probe_cc: 'XA', verdict_before: 'likely_blocked', verdict_after: 'down', measurements: 18 };
  expect(result.changes).toMatchObject([change, { ...change, rule_after: 'tls.failure_ctrl_ok_reset' }]);
  expect(await services.db.query(STATE)).toEqual(before);
});

test("today's fingerprints are a choice, which explain then shows", async () => {
  const { uid, pattern } = await queryOne<{ uid: string; pattern: string }>(
    services.db,
    "SELECT measurement_uid AS uid, findings[1].address AS pattern FROM analysis_web_measurement WHERE dns_class = 'blocked' LIMIT 1",
  );
  await oonipipe('reference', 'update', '--fingerprints', folderWith(fingerprintFiles({ dns: [{ pattern }] })));
  expect(await json('rescore', '--fingerprints', 'current')).toMatchObject([
    { hours: 8, from_tier_2: 0, events_lost: [] },
  ]);
  const { stdout } = await oonipipe('explain', uid);
  expect(stdout).toContain('news.example: blocked (OONI\'s "confirmed")');
  expect(stdout).toContain('* country_consistent_blockpage');
  expect(stdout).toMatch(/Earlier .*likely_blocked.*fingerprints none/);
});

test.each([
  [['--overrides', overrides('')], '--overrides needs --dry-run'],
  [['--dry-run', '--overrides', overrides('tcp.failure_ctrl_ok.weights = [2, 0, 0]')], 'tcp.failure_ctrl_ok.weights.0'],
  [['--dry-run', '--overrides', overrides('tcp.no_such_rule.weights = [1, 0, 0]')], 'no_such_rule'],
])('rescore refuses a wrong call, naming the cause (%#)', async (args, cause) => {
  expect(await cli(['rescore', ...args, '--data', scratchFolder()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test('rules lists the registry', async () => {
  expect(await json('rules')).toMatchObject(listRules());
});
