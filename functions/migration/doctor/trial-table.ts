// Checks that do what the pipeline does, on a scratch table. Listing the grants would miss a proxy or a settings profile.
import { randomBytes } from 'node:crypto';
import type { Config } from '../../platform/config-schema.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { replicated } from '../../platform/database/migrate.js';
import { openDatabase, readerOf } from '../../platform/database/open.js';
import { examine, failed, type CheckResult, ok, reasonOf, type Result, warning } from './check.js';

export const GRANTS_ADVICE = 'Give the user the grants in docs/deployment.md';

/** A balancer that picks one of two replicas at random has a chance of one in half a million to look like a single server. */
const ROUNDS = 20;
/** The size at which tier 1 flushes its rows. */
const INSERT_MEGABYTES = 48;
/** With the hostnames of a large event, the parameters fill the URL and go on in the body. */
const HOSTNAMES = 30_000;

interface Trial {
  readonly db: Database;
  readonly table: string;
  readonly config: Config;
}

async function tryGrants({ db, table, config }: Trial): Promise<Result> {
  const create = `CREATE TABLE ${table} (n UInt32, text String) ENGINE = MergeTree ORDER BY n`;
  await db.command(config.clickhouse.cluster ? replicated(create) : create);
  await db.insert(table, [{ n: 0 }]);
  await db.command(`ALTER TABLE ${table} ADD COLUMN added UInt8`);
  await db.command(`ALTER TABLE ${table} DROP PARTITION tuple()`);
  await db.command(`TRUNCATE TABLE ${table}`);
  await db.query(`SELECT count() FROM ${table}`);
  await db.command(`CREATE VIEW ${table}_view AS SELECT n FROM ${table}`);
  await db.command(`DROP VIEW ${table}_view`);
  return ok('The user can create, alter, write, read and drop tables');
}

async function tryQueryLog({ db }: Trial): Promise<Result> {
  try {
    await db.command('SYSTEM FLUSH LOGS');
    await db.query('SELECT 1 FROM system.query_log LIMIT 0');
    return ok('A statement that outlives its function is found, and not repeated');
  } catch (error) {
    return warning(
      `${reasonOf(error)}. A statement that needs longer than a function lives would be repeated for ever. Grant SYSTEM FLUSH LOGS, and SELECT on system.query_log`,
    );
  }
}

async function tryOwnWrites({ db, table, config }: Trial): Promise<Result> {
  const hosts = new Set<string>();
  let missed = 0;
  for (let n = 1; n <= ROUNDS; n++) {
    const { written } = await db.execute(`INSERT INTO ${table} (n) SELECT {n:UInt32}`, { n });
    if (config.clickhouse.url && !written)
      return failed('Replies do not say how many rows were written. Let the proxy pass X-ClickHouse-Summary on');
    const read = `SELECT count() AS rows, hostName() AS host FROM ${table} WHERE n > 0`;
    const { rows, host } = await queryOne<{ rows: number; host: string }>(db, read);
    if (rows < n) missed++;
    hosts.add(host);
  }
  if (missed > 0) {
    return failed(
      `${missed} of ${ROUNDS} reads missed a row that had just been written. On a cluster, set clickhouse.cluster and unset clickhouse.one_replica, or point clickhouse.url at one replica`,
    );
  }
  if (hosts.size > 1 && config.clickhouse.one_replica)
    return failed(`clickhouse.url reaches ${hosts.size} replicas. Unset clickhouse.one_replica`);
  return ok(
    `All ${ROUNDS} reads saw the write before them, on ${hosts.size === 1 ? 'one server' : `${hosts.size} replicas`}`,
  );
}

async function tryRequestSizes({ db, table }: Trial): Promise<Result> {
  const hostnames = Array.from({ length: HOSTNAMES }, (_, n) => `site-${n}.example.org`);
  await db.query('SELECT length({hostnames:Array(String)}), length({inUrl:String})', {
    hostnames,
    inUrl: '/'.repeat(2500),
  });
  const body = Buffer.alloc(INSERT_MEGABYTES * 2 ** 20, `${'x'.repeat(1023)}\n`);
  await db.insertText({ table, format: 'TabSeparated', columns: ['text'], body });
  return ok(`A list of ${HOSTNAMES} hostnames and an insert of ${INSERT_MEGABYTES} MB get through`);
}

async function tryReader({ table, config }: Trial): Promise<Result> {
  const advice = 'Set api.clickhouse_url to a user with only SELECT on the database';
  if (!config.api.clickhouse_url) return warning(`The public API would hold the writer's password. ${advice}`);
  const reader = await openDatabase(readerOf(config));
  try {
    await reader.query(`SELECT count() FROM ${table}`);
    const isRefused = await reader.insert(table, [{ n: 0 }]).then(
      () => false,
      () => true,
    );
    return isRefused ? ok('It can read, and cannot write') : failed(`The API's user can write. ${advice}`);
  } finally {
    await reader.close();
  }
}

const SERVER_CHECKS = [
  ['query log', '', tryQueryLog],
  [
    'request sizes',
    'Let any proxy pass a URL of 12 kB and a body of 100 MB, and let the user set max_query_size',
    tryRequestSizes,
  ],
  [
    'API user',
    'Give api.clickhouse_url the same database, and a user with SELECT on it who may change settings',
    tryReader,
  ],
] as const;

/** Makes a table, runs the checks on it, and drops it. */
export async function tryOut(config: Config): Promise<CheckResult[]> {
  const db = await openDatabase(config.clickhouse);
  const trial = { db, config, table: `oonipipe_doctor_${randomBytes(4).toString('hex')}` };
  const results = [await examine('grants', GRANTS_ADVICE, () => tryGrants(trial))];
  if (results[0]?.status === 'ok') {
    results.push(await examine('own writes', 'Check that every replica is up', () => tryOwnWrites(trial)));
    for (const [check, advice, run] of config.clickhouse.url ? SERVER_CHECKS : [])
      results.push(await examine(check, advice, () => run(trial)));
  }
  const drop = await examine('grants', `${GRANTS_ADVICE}, and drop ${trial.table}`, () =>
    db.command(`DROP TABLE IF EXISTS ${trial.table} SYNC`).then(() => ok('')),
  );
  await db.close();
  return drop.status === 'failed' && results[0]?.status === 'ok' ? [drop, ...results.slice(1)] : results;
}
