import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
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
    .flatMap((statement) => new RegExp(`^(GRANT [^]*) TO ${user}$`).exec(statement)?.[1] ?? [])
    .flatMap((grant) => [...new Set(databases.map((name) => grant.replace(' ooni.', ` ${name}.`)))]);
}

const CONFIG = `<clickhouse>
  <users_config>users.xml</users_config>
  <query_log><database>system</database><table>query_log</table></query_log>
  <access_control_improvements>
    <on_cluster_queries_require_cluster_grant>true</on_cluster_queries_require_cluster_grant>
    <select_from_system_db_requires_grant>true</select_from_system_db_requires_grant>
    <table_engines_require_grant>true</table_engines_require_grant>
  </access_control_improvements>
</clickhouse>`;

/** This build cannot store users that SQL makes, so they are declared with the same grants. */
function usersFile(users: Record<string, string[]>) {
  const login = `<password>${PASSWORD}</password><networks><ip>127.0.0.1</ip></networks>`;
  const limited = Object.entries(users).map(
    ([name, grants]) =>
      `<${name}>${login}<grants>${grants.map((grant) => `<query>${grant}</query>`).join('')}</grants></${name}>`,
  );
  return `<clickhouse><profiles><default/></profiles><users><default><password/></default>${limited.join('')}</users></clickhouse>`;
}

const SERVE = `SYSTEM START LISTEN HTTP;
  SELECT sleepEachRow(1) FROM numbers(86400) SETTINGS max_block_size = 1 FORMAT Null`;

/** The address of a database for a user. */
export const urlOf = (origin: string, user: string, database = 'ooni') =>
  `${origin.replace('//', `//${user}:${encodeURIComponent(PASSWORD)}@`)}/${database}`;

/**
 * ClickHouse's own HTTP server on loopback, from the library that chdb ships. It has the users of the deployment page,
 * with only their documented grants on `databases`, and any `users` more.
 */
export async function clickHouseServer(
  folder: string,
  { databases = ['ooni'], users = {} as Record<string, string[]> } = {},
) {
  const documented = {
    oonipipe: documentedGrants('oonipipe', databases),
    oonipipe_api: documentedGrants('oonipipe_api', databases),
  };
  writeFileSync(join(folder, 'config.xml'), CONFIG);
  writeFileSync(join(folder, 'users.xml'), usersFile({ ...documented, ...users }));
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

export type ClickHouseServer = Awaited<ReturnType<typeof clickHouseServer>>;
