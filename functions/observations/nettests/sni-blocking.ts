import { hostnameOf } from '../endpoints/addresses.js';
import { fields, records } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';

/** Two handshakes with one helper: with a harmless name, and with the name under test. */
export const sniBlocking: Nettest = ({ keys }, endpoints) => ({
  web: ['control', 'target'].flatMap((role) => {
    const group = fields(keys[role]);
    // The first version has the name beside the handshake, not in it.
    const tls_handshakes = records(group.tls_handshakes).map((handshake) => ({
      server_name: hostnameOf(group.sni),
      ...handshake,
    }));
    return marked(endpoints.read({ ...group, tls_handshakes }), { target_id: `sni_blocking/${role}` });
  }),
});
