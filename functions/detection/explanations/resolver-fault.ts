import { DETECTION } from '../../../rules/detection.js';
import { groupBy } from '../../platform/collections.js';
import { isClear, type Vote } from '../votes/vote.js';
import type { Case, Support } from './case.js';

const isOwnResolver = ({ probe_asn, resolver_asn }: Vote): boolean => probe_asn === resolver_asn;

/** Hypothesis: one outside resolver filters the site or is broken, so the network's own resolver still finds it. */
export function resolverFault({ during, failures, failure, from, until, hasOnset }: Case): Support {
  const lookups = failures.filter(({ layer }) => layer === 'dns');
  const resolvers = groupBy(lookups, ({ resolver_asn }) => resolver_asn);
  if (lookups.length < DETECTION.dates.dnsShare * failures.length || resolvers.size !== 1) return undefined;
  if (lookups.some(isOwnResolver)) return undefined;
  const good = [...new Set(during.map(({ series }) => series))]
    .flatMap(({ votes }) => votes)
    .filter((vote) => (vote.time >= from || !hasOnset) && vote.time < until)
    .filter((vote) => isOwnResolver(vote) && isClear(vote, failure));
  if (good.length === 0) return undefined;
  return good.length >= DETECTION.explanations.resolver.goodVotes ? 'finding' : 'doubt';
}
