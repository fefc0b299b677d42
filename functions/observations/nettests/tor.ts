import { endpointOf } from '../endpoints/addresses.js';
import { failureOf } from '../endpoints/failures.js';
import { text } from '../measurement/values.js';
import { groupsOf, marked, type Nettest } from './nettest.js';

export const tor: Nettest = ({ keys }, endpoints) => ({
  web: groupsOf(keys.targets).flatMap(([key, target]) => {
    endpoints.count(1);
    const rows = endpoints.read(target);
    const { ip, port } = endpointOf(target.target_address);
    return marked(rows.length > 0 ? rows : [{ ip, port }], {
      // The first version lists its targets without names.
      target_id: Array.isArray(keys.targets) ? (text(target.target_address) ?? key) : key,
      target_protocol: text(target.target_protocol),
      target_failure: failureOf(target.failure),
    });
  }),
});
