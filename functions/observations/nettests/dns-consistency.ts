import { type Fields, list, records, text } from '../measurement/values.js';
import type { Nettest } from './nettest.js';

function resolverOf({ resolver, resolver_hostname, resolver_port }: Fields): string {
  const [host = resolver_hostname, port = resolver_port] = list(resolver);
  return [text(host), text(port)].filter(Boolean).join(':');
}

/** It asks resolvers by their addresses, so no answer is the system's. Those of its control resolver are tagged. */
export const dnsConsistency: Nettest = ({ keys, input }, endpoints) => {
  const queries = records(keys.queries).map((query) => {
    const resolver_address = resolverOf(query);
    const tags = resolver_address === text(keys.control_resolver) ? ['control'] : [];
    return { hostname: query.query ? undefined : input, ...query, engine: 'udp', resolver_address, tags };
  });
  return { web: endpoints.read({ queries }) };
};
