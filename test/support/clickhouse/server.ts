import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../../functions/platform/config-schema.js';
import { createDatabase, createSchema } from '../../../functions/platform/database/migrate.js';
import { openDatabase } from '../../../functions/platform/database/open.js';
import { listen } from '../http.js';

/** Characters that must be escaped in a URL. */
export const PASSWORD = 'p@ss/word';

/** The statements by which the deployment page makes its users, for the database `ooni`. */
export function documentedAccess() {
  const block = /```sql\n(CREATE USER[^`]*)```/.exec(readFileSync('docs/deployment.md', 'utf8'))![1]!;
  return block
    .replace(/ *--.*/g, '')
    .split(';')
    .map((statement) => statement.trim())
    .filter(Boolean);
}

/** What the page grants a user, on each of these databases. */
export function documentedGrants(user: 'oonipipe' | 'oonipipe_api', databases = ['ooni']) {
  return documentedAccess()
    .flatMap((statement) => new RegExp(`^((?:GRANT|REVOKE) [^]*) (?:TO|FROM) ${user}$`).exec(statement)?.[1] ?? [])
    .flatMap((grant) => [...new Set(databases.map((name) => grant.replace(/ ooni(?=[._])/, ` ${name}`)))]);
}

interface ServerOptions {
  /** Gives the two users the grants of the deployment page on these. Default: they are as the stack's own server has them. */
  databases?: string[];
  /** Further users, with their grants. */
  users?: Record<string, string[]>;
  /** Those of them whose profile is read-only, as the default one of OONI's cluster is. */
  readers?: string[];
  /** Those of them who may change none of these settings. A table's setting has the prefix `merge_tree_`. */
  constrained?: Record<string, string[]>;
}

/** What ClickHouse's package would bring. OONIPIPE_COMPATIBILITY gives every user the defaults of an older version. */
const PACKAGED = {
  'config.xml': '<users_config>users.xml</users_config>',
  'users.xml': `<users><default><password/></default></users>
    <profiles><default><compatibility>${process.env.OONIPIPE_COMPATIBILITY ?? ''}</compatibility></default></profiles>`,
};

/** This build cannot store users that SQL makes, so they are declared with the same grants. */
function usersOfTest({ databases, users = {}, readers = [], constrained = {} }: ServerOptions) {
  const granted = (grants: string[]) =>
    `<grants replace="replace">${grants.map((grant) => `<query>${grant}</query>`).join('')}</grants>`;
  const documented = (['oonipipe', 'oonipipe_api'] as const).map((name) =>
    databases ? `<${name}>${granted(documentedGrants(name, databases))}</${name}>` : '',
  );
  const others = Object.entries(users).map(([name, grants]) => {
    const profile = readers.includes(name) ? 'oonipipe_api' : name in constrained ? name : 'oonipipe';
    return `<${name}><password>${PASSWORD}</password><profile>${profile}</profile>${granted(grants)}</${name}>`;
  });
  const profiles = Object.entries(constrained).map(
    ([name, settings]) =>
      `<${name}><constraints>${settings.map((each) => `<${each}><const/></${each}>`).join('')}</constraints></${name}>`,
  );
  return `<users>${[...documented, ...others].join('')}</users><profiles>${profiles.join('')}</profiles>`;
}

function configure(folder: string, options: ServerOptions) {
  const env = { PATH: process.env.PATH, WRITER_PASSWORD: PASSWORD, READER_PASSWORD: PASSWORD };
  execFileSync('bash', ['server/configure.sh', folder], { env });
  const files = {
    ...PACKAGED,
    // These are read after the shipped ones, by the order of their names.
    'config.d/test.xml': `<listen_host replace="replace">127.0.0.1</listen_host>
      <zookeeper><implementation>testkeeper</implementation></zookeeper>
      <default_replica_path>/tables/{database}/{table}</default_replica_path><default_replica_name>own</default_replica_name>`,
    'users.d/test.xml': usersOfTest(options),
  };
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(folder, name), `<clickhouse>${text}</clickhouse>`);
}

const SERVE = `SYSTEM START LISTEN HTTP;
  SELECT sleepEachRow(1) FROM numbers(86400) SETTINGS max_block_size = 1 FORMAT Null`;

/** The address of a database for a user. */
export const urlOf = (origin: string, user: string, database = 'ooni') =>
  `${origin.replace('//', `//${user}:${encodeURIComponent(PASSWORD)}@`)}/${database}`;

/** ClickHouse's own HTTP server on loopback, from the library that chdb ships, with the files of the stack's own server. */
export async function clickHouseServer(folder: string, options: ServerOptions = {}) {
  configure(folder, options);
  const { url: origin, close: freePort } = await listen(() => undefined);
  await freePort();
  const library = resolve('node_modules/@chdb', readdirSync('node_modules/@chdb')[0]!, 'libchdb.so');
  const flags = ['--config-file=config.xml', '--path=data', '--listen_host=127.0.0.1', `--query=${SERVE}`];
  const child = spawn(
    'python3',
    [resolve('test/support/clickhouse/serve.py'), library, ...flags, `--http_port=${new URL(origin).port}`],
    { cwd: folder, stdio: ['pipe', 'ignore', 'inherit'] },
  );
  await once(child, 'spawn');
  const ended = once(child, 'close');
  while (!(await fetch(`${origin}/ping`).catch(() => undefined))) {
    if (child.exitCode !== null || child.signalCode) throw new Error('The ClickHouse server did not start');
    await sleep(50);
  }

  return {
    origin,
    /** Runs a statement with every right, and gives its rows. */
    async admin(statement: string, database = 'default'): Promise<any[]> {
      const reply = await fetch(`${origin}/?default_format=JSONEachRow&database=${database}`, {
        method: 'POST',
        body: statement,
      });
      const text = await reply.text();
      if (!reply.ok) throw new Error(text);
      return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    },
    async close() {
      child.stdin.end();
      await ended;
    },
  };
}

/** A new database on such a server. Its final schema is created directly, for tests that are not about migrations. */
export async function newDatabase(config: Config['clickhouse']) {
  const [system, db] = [await openDatabase({ ...config, database: 'system' }), await openDatabase(config)];
  await createDatabase(config, system).finally(() => system.close());
  await createSchema(db);
  return db;
}

export type ClickHouseServer = Awaited<ReturnType<typeof clickHouseServer>>;
