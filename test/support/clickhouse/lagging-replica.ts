import { seededRandom } from '../../../cli/synthetic/random.js';
import type { Interceptor } from './balancer.js';
import type { ClickHouseServer } from './server.js';

/** For how many requests the latest write to a table is missing on the replica. */
const LAG = 40;
const INSERT = /^INSERT INTO (\w+)(?=\s)/m;

interface Lag {
  /** The database that the clients use, and a migrated one that plays its second replica. */
  primary: string;
  replica: string;
  seed: number;
  /** The share of reading statements that reach the replica. */
  rate: number;
}

/**
 * Sends statements at random to a replica that lacks the latest write to each table. While it `isHeedless`, it does so
 * whatever consistency they ask for; otherwise it acts like ClickHouse Cloud. What a statement writes goes to the primary.
 */
export async function laggingReplica(server: ClickHouseServer, { primary, replica, seed, rate }: Lag) {
  const random = seededRandom(seed);
  const tables = await server.admin(
    `SELECT name FROM system.tables WHERE database = '${primary}' AND engine LIKE '%MergeTree'`,
  );
  const views = await server.admin(
    `SELECT extract(create_table_query, ' TO \\\\w+\\\\.(\\\\w+)') AS target, extract(as_select, 'FROM \\\\w+\\\\.(\\\\w+)') AS source
     FROM system.tables WHERE database = '${primary}' AND engine = 'MaterializedView'`,
  );
  /** The request at which each table that differs catches up. */
  const dueAt = new Map<string, number>(tables.map(({ name }) => [name, 0]));
  const state = { requests: 0, misled: 0, isHeedless: true };
  let copying = Promise.resolve();
  const copy = (names: string[]) =>
    (copying = copying.then(async () => {
      for (const name of names.filter((each) => dueAt.delete(each))) {
        await server.admin(`TRUNCATE TABLE ${replica}.${name}`);
        await server.admin(`ALTER TABLE ${replica}.${name} ATTACH PARTITION ALL FROM ${primary}.${name}`);
      }
    }));

  const intercept: Interceptor = async (request, pass) => {
    const { text, search } = request;
    state.requests++;
    if (search.get('database') !== primary || /system\.|^ALTER|^SYSTEM/.test(text)) return pass();
    const written = INSERT.exec(text)?.[1];
    const changed = written
      ? [written, ...views.flatMap(({ source, target }) => (source === written ? target : []))]
      : [];
    await copy(changed);
    const mayMislead = state.isHeedless || search.get('select_sequential_consistency') !== '1';
    if (mayMislead && /\bFROM\b/.test(text) && random.chance(rate)) {
      await copy([...dueAt].flatMap(([name, due]) => (due <= state.requests ? name : [])));
      if ([...dueAt.keys()].some((name) => text.includes(`FROM ${name}`))) state.misled++;
      search.set('database', replica);
      request.text = text.replace(INSERT, `INSERT INTO ${primary}.$1`);
    }
    return pass().finally(() => changed.forEach((name) => dueAt.set(name, state.requests + LAG)));
  };
  return Object.assign(state, { intercept });
}
