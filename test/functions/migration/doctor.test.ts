import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { diagnose } from '../../../functions/migration/doctor/doctor.js';
import { loadConfig } from '../../../functions/platform/config.js';
import type { ConfigOverrides } from '../../../functions/platform/config-schema.js';
import { engineProblem } from '../../../functions/platform/database/fitness.js';
import { openMigrated, readMigrations } from '../../../functions/platform/database/migrate.js';
import { openDatabase } from '../../../functions/platform/database/open.js';
import { NEWER_SETTINGS } from '../../../functions/platform/database/settings.js';
import { cli } from '../../support/cli.js';
import { balancer, type Interceptor, PASS, replying } from '../../support/clickhouse/balancer.js';
import { cluster, REPLICAS } from '../../support/clickhouse/cluster.js';
import { clickHouseServer, documentedAccess, documentedGrants, urlOf } from '../../support/clickhouse/server.js';
import { listen } from '../../support/http.js';
import { scratchFolder } from '../../support/services.js';
import { slackWebhook } from '../../support/slack.js';

const without = (word: string) => documentedGrants('oonipipe').filter((grant) => !grant.includes(word));
const NEWER = [...Object.keys(NEWER_SETTINGS), 'merge_tree_min_parts_to_merge_at_once'];
const server = await clickHouseServer(scratchFolder(), {
  readers: ['unsettled'],
  databases: ['ooni', 'theirs', 'old', 'spread'],
  users: {
    no_engine: without('TABLE ENGINE'),
    no_log: without('query_log'),
    unsettled: documentedGrants('oonipipe'),
    dated: documentedGrants('oonipipe', ['old']),
  },
  constrained: { dated: NEWER },
});
const front = await balancer(server.origin);
const slack = await slackWebhook();
const s3 = await listen(({ url }, _, response) =>
  url!.startsWith('/ooni-data-eu-fra')
    ? response.end(
        '<ListBucketResult><CommonPrefixes><Prefix>raw/20260101/</Prefix></CommonPrefixes></ListBucketResult>',
      )
    : response.writeHead(404).end('<Error><Code>NoSuchBucket</Code><Message>No such bucket</Message></Error>'),
);
vi.stubEnv('AWS_ENDPOINT_URL', s3.url);
afterEach(() => void (front.intercept = PASS));
afterAll(async () => {
  for (const part of [front, server, slack, s3]) await part.close();
});

const as = (user: string, database = 'ooni') => ({ url: urlOf(front.origin, user, database), data: '' });
const sound = {
  clickhouse: { url: as('oonipipe').url },
  api: { clickhouse_url: as('oonipipe_api').url },
  alerts: { slack_webhook_url: slack.url },
};
async function problems(overrides: ConfigOverrides = {}) {
  const findings = await diagnose(loadConfig({}, { ...sound, ...overrides }));
  return findings.flatMap(({ check, status, detail }) => (status === 'ok' ? [] : `${status} ${check}: ${detail}`));
}

it('runs under the compatibility that was asked for', async () => {
  const db = await openDatabase(as('oonipipe', 'system'));
  expect(await db.query("SELECT getSetting('compatibility') AS version")).toEqual([
    { version: process.env.OONIPIPE_COMPATIBILITY ?? '' },
  ]);
  await db.close();
});

describe('doctor', () => {
  it('passes the documented users, and leaves no table and no message', async () => {
    expect(await problems()).toEqual([]);
    expect([await server.admin('SHOW TABLES FROM ooni'), slack.messages]).toEqual([[], []]);
    for (const statement of documentedAccess()) await server.admin(`EXPLAIN AST ${statement}`);
  });

  it.each<[ConfigOverrides, RegExp]>([
    [{ clickhouse: { url: as('nobody').url } }, /^failed connection: .*Authentication failed.* Check the address/],
    [{ clickhouse: { url: as('no_engine').url } }, /^failed grants: .*TABLE ENGINE.*docs\/deployment/],
    [{ clickhouse: { url: as('oonipipe', 'elsewhere').url } }, /^failed grants: .*CREATE DATABASE/],
    [{ clickhouse: { url: as('unsettled').url } }, /^failed grants: .*SETTINGS readonly = 0/],
    [{ clickhouse: { url: as('no_log').url } }, /^warning query log: /],
    [{ clickhouse: { url: as('oonipipe').url, cluster: 'main' } }, /^failed engine: .*Atomic/],
    [{ api: { clickhouse_url: as('oonipipe').url } }, /^failed API user: .*can write/],
    [{ api: {} }, /^warning API user: /],
    [{ archive: { bucket: 'mistyped' } }, /^failed archive: No such bucket. Check archive.bucket/],
    [{ alerts: { slack_webhook_url: `${s3.url}/revoked` } }, /^failed destination slack: .*404/],
  ])('names what is wrong, and how to mend it (%#)', async (overrides, expected) => {
    expect(await problems(overrides)).toEqual([expect.stringMatching(expected)]);
  });

  it.each<[string, Interceptor]>([
    ['failed own writes: 20 of 20 reads missed', replying((row) => (row.host ? { ...row, rows: row.rows - 1 } : row))],
    ['failed own writes: Replies do not say', async (_, pass) => ({ ...(await pass()), headers: {} })],
    [
      'failed request sizes: 413',
      async ({ text }, pass) => (text.length > 100_000 ? { status: 413, body: '413 Too Large' } : pass()),
    ],
  ])('finds what lies between: %s', async (expected, intercept) => {
    front.intercept = intercept;
    expect(await problems()).toEqual([expect.stringContaining(expected)]);
  });
});

describe('before any write', () => {
  it('a server older than 24.8 is refused', async () => {
    front.intercept = replying((row) => (row.version ? { ...row, version: '24.3.18.7' } : row));
    await expect(openMigrated(as('oonipipe', 'old'))).rejects.toThrow(/24\.3\.18\.7, and oonipipe needs 24\.8/);
    expect(await server.admin("SHOW DATABASES LIKE 'old'")).toEqual([]);
  });

  it("a database with OONI's tables is refused, and can still be looked into", async () => {
    await server.admin('CREATE DATABASE theirs');
    await server.admin('CREATE TABLE theirs.obs_web (measurement_uid String) ENGINE = MergeTree ORDER BY ()');
    const env = { CLICKHOUSE_URL: as('oonipipe', 'theirs').url };
    expect(await cli(['migrate'], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/obs_web.*oonipipe import theirs.*Nothing was changed/),
    });
    expect(await cli(['doctor'], { env })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('FAILED   tables'),
    });
    expect(await cli(['sql', 'SHOW TABLES'], { env })).toMatchObject({ status: 0, stdout: 'obs_web\n' });
  });

  it.each([
    ['Replicated', undefined, 0, /Set clickhouse.cluster/],
    ['Atomic', 'main', 0, /has the engine Atomic/],
    ['Shared', 'main', 1, /Unset clickhouse.cluster/],
    ['Replicated', 'main', 0, /^$/],
    ['Replicated', undefined, 1, /^$/],
  ])('the engine %s is checked against the cluster %s (Cloud: %i)', (engine, cluster, is_cloud, expected) => {
    const facts = { database: 'ooni', version: '', tables: [], engine, is_cloud };
    expect(engineProblem(facts, { cluster }) ?? '').toMatch(expected);
  });
});

it('migrates a server that lacks the settings that came after 24.8, and sends it none', async () => {
  let refusals = 0;
  // This user may change none of them, and that refusal stands for the one of an older server.
  front.intercept = async (request, pass) => {
    const reply = await replying((row) => (NEWER.includes(row.name) ? {} : row))(request, pass);
    const isSent = NEWER.some((name) => request.search.has(name));
    if (!isSent && !reply.body.includes('SETTING_CONSTRAINT_VIOLATION')) return reply;
    refusals++;
    return { status: 404, body: 'Code: 115. DB::Exception: Unknown setting. (UNKNOWN_SETTING)' };
  };
  const { db, applied } = await openMigrated(as('dated', 'old'));
  await db.close();
  expect(applied).toContain('0012_fewer_merges');
  expect(refusals).toBeGreaterThan(0);
});

describe('on a new cluster behind a balancer', () => {
  const clickhouse = { ...as('oonipipe', 'spread'), cluster: 'main' };

  /** The users of the inserts that did not wait for every replica. */
  async function unwaited() {
    await server.admin('SYSTEM FLUSH LOGS');
    const inserts = await server.admin(`SELECT user, Settings['insert_quorum'] AS quorum FROM system.query_log
      WHERE current_database = 'spread' AND query_kind = 'Insert' AND type != 'QueryFinish'`);
    expect(inserts.length).toBeGreaterThan(readMigrations().length);
    return inserts.flatMap(({ user, quorum }) => (quorum === String(REPLICAS) ? [] : user));
  }

  it('the doctor and the migrations replicate every table, have every insert wait for all replicas, and try ALTERs again', async () => {
    const replicas = cluster(server, 'spread');
    front.intercept = replicas.intercept;
    const api = { clickhouse_url: as('oonipipe_api', 'spread').url };
    expect(await problems({ clickhouse: { url: clickhouse.url, cluster: 'main' }, api })).toEqual([]);
    const { db, applied } = await openMigrated(clickhouse);
    await db.close();
    expect(applied).toHaveLength(readMigrations().length);
    // The one insert that does not wait is the one that the API's user must be refused.
    expect(await unwaited()).toEqual(['oonipipe_api']);
    expect(replicas.refused.size).toBeGreaterThan(20);
    const tables = await server.admin(
      "SELECT name FROM system.tables WHERE database = 'spread' AND engine LIKE '%MergeTree' AND name NOT LIKE 'peer%'",
    );
    expect(tables.length).toBeGreaterThan(20);
    expect(tables.filter(({ name }) => !replicas.replicated.has(name))).toEqual([]);
  });

  it('no insert waits if the URL reaches only one replica', async () => {
    for (const one_replica of [true, false]) {
      const db = await openDatabase({ ...clickhouse, one_replica });
      const quorum = one_replica ? 0 : REPLICAS;
      expect(await db.query("SELECT toUInt8(getSetting('insert_quorum')) AS quorum")).toEqual([{ quorum }]);
      await db.close();
    }
  });
});
