import { seededRandom } from '../../../cli/synthetic/random.js';
import { type Interceptor, type Request, rowsWritten } from './balancer.js';
import { type ClickHouseServer, PASSWORD } from './server.js';

/** For how many requests the latest write to a table is missing on the replica. */
const LAG = 40;

/** The server needs this user, who has no grants. Refusing a statement to it tells which table the statement writes. */
export const STRANGER = { stranger: ['GRANT SELECT ON system.one'] };

async function tableWrittenBy({ text, search }: Request, { origin }: ClickHouseServer) {
  const asStranger = new URLSearchParams([...search, ['user', 'stranger'], ['password', PASSWORD]]);
  asStranger.delete('query_id');
  const refusal = await (await fetch(`${origin}/?${asStranger}`, { method: 'POST', body: text })).text();
  return /have the grant INSERT.* ON (\w+\.\w+)/.exec(refusal)?.[1];
}

/**
 * Sends statements at random to a replica that lacks the parts of the latest write to each table. While it `isHeedless`,
 * it does so whatever consistency they ask for; otherwise it acts like ClickHouse Cloud. `rate` is the share that it gets.
 */
export async function laggingReplica(server: ClickHouseServer, { seed, rate }: { seed: number; rate: number }) {
  const random = seededRandom(seed);
  // A merge would join the missing parts to those that the replica has.
  await server.admin('SYSTEM STOP MERGES');
  const state = { requests: 0, isHeedless: true };
  const known = new Set<string>();
  const missing = new Map<string, { parts: string[]; until: number }>();

  async function noteNewParts(until: number) {
    const tables = await server.admin(`SELECT concat(database, '.', table) AS table, groupArray(name) AS names
      FROM system.parts WHERE active AND database != 'system' GROUP BY table`);
    for (const { table, names } of tables) {
      const parts = names.filter((name: string) => known.size < known.add(`${table} ${name}`).size);
      if (parts.length > 0) missing.set(table, { parts, until });
    }
  }
  await noteNewParts(0);

  const intercept: Interceptor = async (request, pass) => {
    const { isBulk, search } = request;
    state.requests++;
    const mayMislead = state.isHeedless || search.get('select_sequential_consistency') !== '1';
    if (mayMislead && !isBulk && random.chance(rate)) {
      // A filter on the table that is written would also apply to the rows that its materialized views are given.
      const written = await tableWrittenBy(request, server);
      const filters = [...missing]
        .filter(([table, { until }]) => until > state.requests && table !== written)
        .map(([table, { parts }]) => `'${table}': '_part NOT IN (${parts.map((part) => `\\'${part}\\'`)})'`);
      search.set('additional_table_filters', `{${filters}}`);
    }
    const reply = await pass();
    if (rowsWritten(reply) > 0) await noteNewParts(state.requests + LAG);
    return reply;
  };

  /** How many statements read a table without one of its parts, or stopped because they noticed that. */
  async function misled() {
    await server.admin('SYSTEM FLUSH LOGS');
    const [{ n }] = await server.admin(`WITH Settings['additional_table_filters'] AS filters
      SELECT toUInt32(count()) AS n FROM system.query_log
      WHERE type != 'QueryStart' AND filters != '' AND (
        arrayExists(name -> position(filters, concat(name, char(39))) > 0, tables)
        OR errorCodeToName(exception_code) = 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO')`);
    return n as number;
  }
  return Object.assign(state, { intercept, misled });
}
