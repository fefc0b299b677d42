import { hasNoName } from '../endpoints/merge.js';
import type { Nettest } from './nettest.js';

/** The provider's API is reached by name, and its gateways by address. */
export const riseupvpn: Nettest = ({ keys }, endpoints) => {
  const web = endpoints.read(keys);
  for (const row of web) row.target_id = hasNoName(row) ? 'riseupvpn/gateways' : 'riseupvpn/api';
  return { web };
};
