import type { Config } from '../../platform/config-schema.js';
import type { Database } from '../../platform/database/database.js';
import {
  engineProblem,
  readServerFacts,
  type ServerFacts,
  tablesProblem,
  versionProblem,
} from '../../platform/database/fitness.js';
import { createDatabase, migratedNames } from '../../platform/database/migrate.js';
import { databaseName, openDatabase } from '../../platform/database/open.js';
import { examine, failed, type CheckResult, hasFailed, ok, reasonOf } from './check.js';
import { GRANTS_ADVICE, tryOut } from './trial-table.js';

const CONNECTION_ADVICE =
  'Check the address, user and password in clickhouse.url, and the route to its HTTP port, which is 8123 or 8443. The native ports, 9000 and 9440, will not do';

function fitnessOf(facts: ServerFacts, { clickhouse }: Config): CheckResult[] {
  const { database, version, engine } = facts;
  const checks = [
    ['version', versionProblem(facts), `ClickHouse ${version}`],
    ['tables', tablesProblem(facts, migratedNames()), `No table in ${database} is in the way`],
    ['engine', engineProblem(facts, clickhouse), engine || `${database} does not exist, and will be created empty`],
  ] as const;
  return checks.map(([check, problem, detail]) => ({ check, ...(problem ? failed(problem) : ok(detail)) }));
}

async function examineThrough(system: Database, config: Config): Promise<CheckResult[]> {
  let facts: ServerFacts;
  try {
    facts = await readServerFacts(system, await databaseName(config.clickhouse));
  } catch (error) {
    const advice = config.clickhouse.url ? `. ${CONNECTION_ADVICE}` : '';
    return [{ check: 'connection', ...failed(reasonOf(error) + advice) }];
  }
  const results = fitnessOf(facts, config);
  // The remaining checks write, so skip them if the database may belong to another application.
  if (hasFailed(results)) return results;
  if (facts.engine === '') {
    const creation = await examine('grants', GRANTS_ADVICE, () =>
      createDatabase(config.clickhouse, system).then(() => ok('')),
    );
    if (creation.status === 'failed') return [...results, creation];
  }
  return [...results, ...(await tryOut(config))];
}

/** Checks the server, the database and the users. */
export async function examineDatabase(config: Config): Promise<CheckResult[]> {
  // Whether the user may count the replicas is found later, as a grant.
  const system = await openDatabase({ ...config.clickhouse, database: 'system', one_replica: true });
  try {
    return await examineThrough(system, config);
  } finally {
    await system.close();
  }
}
