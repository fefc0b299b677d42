import { failureOf } from '../endpoints/failures.js';
import { number } from '../measurement/values.js';
import { marked, type Nettest } from './nettest.js';

/** The first row is the outcome. The others went through the tunnel, so they say nothing about the probe's network. */
export const psiphon: Nettest = ({ keys }, endpoints) => {
  const tunnelled = marked(endpoints.read(keys), { tags: ['tunnel'] });
  const target_failure = failureOf(keys.failure);
  if (target_failure === null && !number(keys.bootstrap_time)) return { web: tunnelled };
  return { web: [{ target_id: 'psiphon/tunnel', target_protocol: 'psiphon', target_failure }, ...tunnelled] };
};
