import { endpointAt, endpointOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { type Fields, number, records, text } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';

/** The drafts of 2022 had one handshake, spread over the test keys. */
function handshakesOf(keys: Fields): Fields[] {
  if (!keys.remote) return records(keys.openvpn_handshake);
  return [{ ...endpointOf(keys.remote), transport: keys.transport, provider: keys.provider, failure: keys.failure }];
}

export const openvpn: Nettest = ({ keys }, endpoints) => {
  const handshakes = handshakesOf(keys);
  endpoints.count(handshakes.length);
  const web = endpoints.read({ tcp_connect: keys.tcp_connect });
  for (const handshake of handshakes) {
    const { ip, port } = endpointAt(handshake.ip, handshake.port);
    const overUdp = handshake.transport === 'udp';
    const connect = web.find((row) => !overUdp && !row.target_protocol && row.ip === ip && row.port === port);
    const row = connect ?? { ip, port, transaction_id: number(handshake.transaction_id) || null };
    if (!connect) web.push(row);
    Object.assign(row, { target_protocol: 'openvpn', target_failure: failureOf(handshake.failure) });
  }
  const provider = text(handshakes[0]?.provider) || 'unknown';
  const tunnelled = marked(endpoints.read({ requests: keys.requests }), { tags: ['tunnel'] });
  return { web: [...marked(web, { target_id: `openvpn/${provider}` }), ...tunnelled] };
};
