import { hasNoName } from '../endpoints/merge.js';
import { type Nettest, withTargets } from './nettest.js';

export const telegram: Nettest = ({ keys }, endpoints) => {
  const web = withTargets(endpoints.read(keys), { 'telegram/web': /^web\.telegram\.org$/ });
  // The data centres are reached by address.
  for (const row of web) if (hasNoName(row) && (row.ip ?? row.hostname)) row.target_id = 'telegram/dc_pool';
  return { web };
};
