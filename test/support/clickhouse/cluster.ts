import { type Interceptor, replying } from './balancer.js';
import type { ClickHouseServer } from './server.js';

export const REPLICAS = 3;
const BEHIND =
  'Code: 517. DB::Exception: Metadata on replica is not up to date with common metadata in Zookeeper. (CANNOT_ASSIGN_ALTER)';

/**
 * Makes one server pass for a cluster behind a balancer. The server has a Keeper, so it creates replicated tables and
 * counts their replicas. It lacks the port through which replicas talk, so it can neither write to such a table nor make
 * a `Replicated` database: each new table is converted to a plain one, and its database is a plain one too.
 */
export function cluster(server: ClickHouseServer, database: string) {
  /** The tables that were created as replicated. */
  const replicated = new Set<string>();
  const refused = new Set<string>();
  const peers = Array.from({ length: REPLICAS }, (_, n) => `peer_${n}`);

  /** The replicas of one table stand for those of all, from the first table of the database to its last. */
  async function convertTables() {
    const tables = await server.admin(`SELECT name, engine FROM system.tables WHERE database = '${database}'`);
    const own = tables.filter(({ name }) => !peers.includes(name));
    for (const { name } of own.filter(({ engine }) => engine.startsWith('Replicated'))) {
      replicated.add(name);
      await server.admin(`DETACH TABLE ${name} SYNC`, database);
      await server.admin(`ATTACH TABLE ${name} AS NOT REPLICATED`, database);
      await server.admin(`SYSTEM DROP REPLICA 'own' FROM ZKPATH '/tables/${database}/${name}'`);
    }
    const hasPeers = own.length < tables.length;
    for (const peer of hasPeers === own.length > 0 ? [] : peers) {
      const engine = `ReplicatedMergeTree('/peers/${database}', '${peer}') ORDER BY n`;
      await server.admin(
        hasPeers ? `DROP TABLE ${peer} SYNC` : `CREATE TABLE ${peer} (n UInt8) ENGINE = ${engine}`,
        database,
      );
    }
  }

  const asReplicated = replying((row) => (row.version && row.engine ? { ...row, engine: 'Replicated' } : row));
  const intercept: Interceptor = async (request, pass) => {
    // A replica refuses an ALTER until it has applied the one before. Here any statement is refused once in that way.
    if (!request.isBulk && refused.size < refused.add(request.text).size) return { status: 500, body: BEHIND };
    const reply = await asReplicated(request, pass);
    if (String(reply.body).includes('CLUSTER_DOESNT_EXIST')) {
      await server.admin(`CREATE DATABASE ${database}`);
      return { status: 200, body: '' };
    }
    if (reply.body.length === 0) await convertTables();
    return reply;
  };
  return { intercept, replicated, refused };
}
