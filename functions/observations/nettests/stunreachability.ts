import { endpointOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { records } from '../measurement/values.js';
import type { Nettest } from './nettest.js';

export const stunreachability: Nettest = ({ keys }, endpoints) => {
  const web = endpoints.read(keys);
  const { ip, port, name } = endpointOf(keys.endpoint);
  const used = ip ?? endpointOf(records(keys.network_events).find(({ address }) => address)?.address).ip;
  const answers = web.filter((row) => row.ip);
  // With a lookup and no address, STUN was never tried.
  if (web.length > 0 && answers.length === 0) return { web };
  const outcome = { port, target_protocol: 'stun', target_failure: failureOf(keys.failure) };
  const row = answers.find((answer) => answer.ip === used) ?? answers[0];
  if (row) Object.assign(row, outcome);
  else if (ip ?? name) web.push({ hostname: name, ip: used, ...outcome });
  return { web };
};
