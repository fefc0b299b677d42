import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../../cli/synthetic/demo-world.js';
import { createApp } from '../../../functions/api/app.js';
import { importDatabase } from '../../../functions/import/import.js';
import { KINDS } from '../../../functions/import/tables.js';
import { loadConfig } from '../../../functions/platform/config.js';
import { localServices } from '../../../functions/platform/services.js';
import { ALL_TIME } from '../../../functions/platform/time.js';
import { cli } from '../../support/cli.js';
import { clickHouseServer, newDatabase, documentedGrants, urlOf } from '../../support/clickhouse/server.js';
import { hasRealData, realData, scratchFolder } from '../../support/services.js';

const databases = ['ooni', 'made'];
const server = await clickHouseServer(scratchFolder(), {
  databases,
  users: { importer: [...documentedGrants('oonipipe', databases), 'GRANT SELECT ON theirs.*'] },
});
const archive = scratchFolder();
await writeTinyArchive(archive);
async function open(database: string) {
  const config = loadConfig({ CLICKHOUSE_URL: urlOf(server.origin, 'importer', database) });
  return localServices({ config, db: await newDatabase(config.clickhouse), paths: [archive] });
}
const [made, services] = [await open('made'), await open('ooni')];
afterAll(async () => {
  for (const part of [made.db, services.db, server]) await part.close();
});

// OONI's database, with its own columns and types where they are at hand, holding what we make of the same archive.
await runWindow(made, { tiers: [1, 2] });
await server.admin('CREATE DATABASE theirs');
const TABLES = ['obs_web', 'obs_web_ctrl', 'analysis_web_measurement'];
const theirColumns = hasRealData
  ? readFileSync(join(realData, '../facts/columns.tsv'), 'utf8')
      .split('\n')
      .map((line) => line.split('\t'))
  : [];
for (const table of TABLES) {
  const own = await server.admin(`DESCRIBE (SELECT * EXCEPT (measurement_id, row_version) FROM made.${table})`);
  const columns = hasRealData
    ? theirColumns.filter(([name]) => name === table).map(([, name, type]) => ({ name, type }))
    : own;
  const key = table.startsWith('obs') ? 'observation_idx' : 'domain';
  await server.admin(
    `CREATE TABLE theirs.${table} (${columns.map(({ name, type }) => `${name} ${type}`)})
     ENGINE = ReplacingMergeTree ORDER BY (measurement_uid, ${key})`,
  );
  const copy = `INSERT INTO theirs.${table} SELECT ${columns.map(({ name }) => name)} FROM made.${table} FINAL`;
  await server.admin(copy);
  await server.admin(copy);
}
await server.admin(
  `CREATE TABLE theirs.event_detector_changepoints ENGINE = MergeTree ORDER BY ts AS
   SELECT 'XA' AS probe_cc, 'news.example' AS domain, toDateTime64('2026-03-07 20:00:00', 3) + number * 86400 AS ts FROM numbers(3)`,
);

const counts = (database: string) =>
  Promise.all(
    TABLES.map(async (table) => (await server.admin(`SELECT count() AS n FROM ${database}.${table} FINAL`))[0].n),
  );
const oonipipe = (...args: string[]) => cli(args, { env: { CLICKHOUSE_URL: services.config.clickhouse.url } });

it('goes on where it was stopped, and copies each row once', async () => {
  const stopped = importDatabase(services.db, {
    database: 'theirs',
    range: ALL_TIME,
    kinds: KINDS,
    again: false,
    onDay() {
      throw new Error('stopped');
    },
  });
  await expect(stopped).rejects.toThrow('stopped');
  const { status, stdout } = await oonipipe('import', 'theirs', '--from', '2026-03-08T12', '--to', '2026-03-09');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /obs_web: 0 rows of 0 days; 1 day done before[^]*obs_http_middlebox: not in theirs[^]*measurement: 288 rows of 1 day/,
  );
  expect(await counts('ooni')).toEqual(await counts('made'));
  expect(await services.db.query('SELECT ts FROM imported_changepoints')).toEqual([{ ts: '2026-03-08T20:00:00.000Z' }]);
});

it('gives rows that the API serves by uid, and in which detection finds the block', async () => {
  const [{ measurement_uid }] = await server.admin('SELECT measurement_uid FROM theirs.obs_web LIMIT 1');
  const get = async (path: string): Promise<any> => (await createApp(services).request(`/api/v1/${path}`)).json();
  expect((await get(`observations?measurement_uid=${measurement_uid}`)).results).not.toEqual([]);
  expect((await get(`measurements/${measurement_uid}/explanation`)).endpoints).not.toEqual([]);
  await oonipipe('detect');
  expect(await services.db.query('SELECT kind, targets FROM events')).toEqual([
    { kind: 'blocking', targets: ['news.example'] },
  ]);
});

it('gives way to the same measurements once they are read from the archive, and does not bring them back', async () => {
  await runWindow(services, { tiers: [1, 2] });
  await oonipipe('import', 'theirs', '--again');
  expect(await counts('ooni')).toEqual(await counts('made'));
  for (const table of TABLES)
    expect(await services.db.query(`SELECT 1 FROM ${table} FINAL WHERE row_version = 0`)).toEqual([]);
});

it.each([
  ['ooni', /own database/],
  ['hidden', /GRANT SELECT ON hidden/],
  ['a`b', /letters, digits/],
])('refuses the source %s', async (database, message) => {
  expect(await oonipipe('import', database)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
