import type { Nettest } from './nettest.js';
import { outcomeOf } from './tunnel.js';

export const vanillaTor: Nettest = ({ keys }) => ({
  web: outcomeOf(keys, { target_id: 'vanilla_tor/bootstrap', target_protocol: 'tor' }),
});

export const torsf: Nettest = ({ keys }) => ({
  web: outcomeOf(keys, { target_id: 'torsf/bootstrap', target_protocol: 'snowflake' }),
});
