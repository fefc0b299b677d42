import { failureOf } from '../endpoints/failures.js';
import type { WebRow } from '../endpoints/operation.js';
import { type Fields, fields, records } from '../measurement/values.js';
import { groupsOf, type Nettest } from './nettest.js';

/** A resolver may take a handshake and then not answer. */
function outcomeOf({ queries, failure }: Fields, rows: readonly WebRow[]): WebRow[] {
  if (records(queries).length === 0) return [];
  const isQuic = rows.some((row) => row.tls_network === 'udp');
  return [{ target_protocol: 'dns', target_failure: failureOf(failure), tls_network: isQuic ? 'udp' : null }];
}

export const dnscheck: Nettest = ({ keys }, endpoints) => {
  const bootstrap = endpoints.read(fields(keys.bootstrap));
  const lookups = groupsOf(keys.lookups).map(([, lookup]) => ({ lookup, rows: endpoints.read(lookup) }));
  return {
    web: [
      ...bootstrap,
      ...lookups.flatMap(({ rows }) => rows),
      ...lookups.flatMap(({ lookup, rows }) => outcomeOf(lookup, rows)),
    ],
  };
};
