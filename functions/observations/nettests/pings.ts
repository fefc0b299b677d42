import { endpointOf, hostOf, urlOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { list, records } from '../measurement/values.js';
import type { Nettest } from './nettest.js';

/** `tcpping`, `tlsping`, `simplequicping` and `dnsping` repeat one operation, which each ping names in the singular. */
export const pings: Nettest = ({ keys }, endpoints) => ({
  web: records(keys.pings).flatMap((ping) =>
    endpoints.read({
      ...ping,
      queries: ping.query ?? ping.queries,
      tls_handshakes: ping.tls_handshake ?? ping.tls_handshakes,
      quic_handshakes: ping.quic_handshake ?? ping.quic_handshakes,
    }),
  ),
});

/** It asks for a version of QUIC that does not exist, which any server answers. It does not record the address. */
export const quicping: Nettest = ({ keys, input }, endpoints) => {
  const all = records(keys.pings);
  endpoints.count(all.length);
  const { ip, name } = endpointOf(keys.domain ?? hostOf(urlOf(input)) ?? input);
  return {
    web: all.map(({ failure, responses, response }) => ({
      hostname: name,
      ip,
      tls_network: 'udp',
      target_protocol: 'quic',
      target_failure: failureOf(failure) ?? (list(responses).length > 0 || response ? null : 'generic_timeout_error'),
    })),
  };
};
