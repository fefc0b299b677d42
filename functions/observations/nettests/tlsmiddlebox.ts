import { fields, number, records } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';

/**
 * Handshakes with one helper at rising TTLs: with a harmless name, and with the name under test. All but the last of a
 * trace are meant to expire on the way, and are tagged `ttl_limited`.
 */
export const tlsmiddlebox: Nettest = ({ keys }, endpoints) => ({
  web: [
    ...endpoints.read(keys),
    ...records(keys.iterative_trace).flatMap((traces) =>
      ['control', 'target'].flatMap((role) => {
        const iterations = records(fields(traces[`${role}_trace`]).iterations);
        const furthest = iterations.reduce((most, { ttl }) => Math.max(most, number(ttl) ?? 0), 0);
        const tls_handshakes = iterations.map(({ ttl, handshake }) => ({
          ...fields(handshake),
          network: 'tcp',
          tags: [`ttl=${number(ttl) ?? 0}`, ...((number(ttl) ?? 0) < furthest ? ['ttl_limited'] : [])],
        }));
        return marked(endpoints.read({ tls_handshakes }), { target_id: `tlsmiddlebox/${role}` });
      }),
    ),
  ],
});
