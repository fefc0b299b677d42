import { records } from '../measurement/values.js';
import type { Nettest } from './nettest.js';

/** Before 0.2.0 there were two handshakes under keys of their own, and 0.3.0 spells its connects in the plural. */
export const echcheck: Nettest = ({ keys }, endpoints) => {
  const greased = records(keys.target).map((handshake) => ({
    ...handshake,
    echconfig: handshake.echconfig || 'GREASE',
  }));
  const tls_handshakes = [...records(keys.tls_handshakes), ...records(keys.control), ...greased];
  return { web: endpoints.read({ ...keys, tls_handshakes, tcp_connect: keys.tcp_connects ?? keys.tcp_connect }) };
};
