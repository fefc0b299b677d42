import type { Interceptor } from './balancer.js';

const REPLICAS = 3;
const BEHIND =
  'Code: 517. DB::Exception: Metadata on replica is not up to date with common metadata in Zookeeper. (CANNOT_ASSIGN_ALTER)';

/**
 * Makes one server pass for a cluster behind a balancer. It keeps the inserts that did not wait for every replica, and
 * refuses each ALTER once, as a replica does that has yet to apply the one before.
 */
export function cluster() {
  const unwaited: string[] = [];
  const refused = new Set<string>();
  const intercept: Interceptor = async (request, pass) => {
    const { text, search } = request;
    if (/^INSERT/m.test(text) && search.get('insert_quorum') !== String(REPLICAS)) unwaited.push(text);
    if (/^ALTER/m.test(text) && !refused.has(text)) {
      refused.add(text);
      return { status: 500, body: BEHIND };
    }
    request.text = text
      .replace(/ ON CLUSTER .*/, '')
      .replace('ENGINE = Replicated', 'ENGINE = ')
      .replace('system.replicas', `(SELECT database, name AS table, ${REPLICAS} AS total_replicas FROM system.tables)`)
      .replace('any(engine) FROM system.databases', "if(count() > 0, 'Replicated', '') FROM system.databases");
    return pass();
  };
  return { intercept, unwaited, refused };
}
