import { endpointAt, endpointOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { type Fields, label, number, records } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';
import { outcomeOf } from './tunnel.js';

const target_protocol = 'openvpn';

/** The drafts of 2022 had one handshake, spread over the test keys. */
function handshakesOf(keys: Fields): Fields[] {
  if (!keys.remote) return records(keys.openvpn_handshake);
  return [{ ...endpointOf(keys.remote), transport: keys.transport, provider: keys.provider }];
}

/** Inputs look like `openvpn://riseup.corp/?address=...`. */
function providerOf(handshakes: readonly Fields[], input: string | null): string {
  const named = label(handshakes[0]?.provider) || /^[\w+]+:\/\/([\w-]+)\.corp\b/.exec(input ?? '')?.[1];
  return named?.toLowerCase() ?? 'unknown';
}

export const openvpn: Nettest = ({ keys, input }, endpoints) => {
  const handshakes = handshakesOf(keys);
  endpoints.count(handshakes.length);
  const web = endpoints.read({ tcp_connect: keys.tcp_connect });
  for (const handshake of handshakes) {
    const { ip, port } = endpointAt(handshake.ip, handshake.port);
    const overUdp = handshake.transport === 'udp';
    const connect = web.find((row) => !overUdp && !row.target_protocol && row.ip === ip && row.port === port);
    const row = connect ?? { ip, port, transaction_id: number(handshake.transaction_id) || null };
    if (!connect) web.push(row);
    Object.assign(row, { target_protocol, target_failure: failureOf(handshake.failure) });
    if (keys.remote) Object.assign(row, ...outcomeOf(keys, {}));
  }
  // A connect that failed leaves no handshake.
  const refused = web.filter((row) => row.tcp_failure);
  marked(refused, { target_protocol });
  if (handshakes.length + refused.length === 0) web.push(...outcomeOf(keys, { target_protocol }));
  const tunnelled = marked(endpoints.read({ requests: keys.requests }), { tags: ['tunnel'] });
  return { web: [...marked(web, { target_id: `openvpn/${providerOf(handshakes, input)}` }), ...tunnelled] };
};
