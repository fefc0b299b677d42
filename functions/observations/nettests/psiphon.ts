import { flag } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';
import { outcomeOf } from './tunnel.js';

/** The first row is the outcome. The others went through the tunnel, so they say nothing about the probe's network. */
export const psiphon: Nettest = ({ keys }, endpoints) => {
  // ooniprobe 1 and 2 ran a client that the user had to install.
  const isMissing = (flag(keys.psiphon_found) ?? flag(keys.psiphon_installed)) === 0;
  const outcome = outcomeOf(isMissing ? { failure: 'psiphon_not_found' } : keys, {
    target_id: 'psiphon/tunnel',
    target_protocol: 'psiphon',
  });
  return { web: [...outcome, ...marked(endpoints.read(keys), { tags: ['tunnel'] })] };
};
