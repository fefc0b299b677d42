// When a site moves, resolvers hand out its old address for a while. One measurement cannot tell that from a forged
// address, since both are dead ends, but only the old address has served the site.
import { sumBy } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { DAY, type Seconds } from '../../platform/time.js';

/** An address at which a site was reached, with its good votes as they had decayed by some time. */
export type Home = readonly [address: string, votes: number, time: Seconds];

const { halfLifeDays, leastVotes, leastShare, most } = DETECTION.homes;

function votesAt([, votes, time]: Home, now: Seconds): number {
  return votes * 0.5 ** ((now - time) / (halfLifeDays * DAY));
}

/** The homes of a site after one more good vote. */
export function withGoodVote(homes: readonly Home[], address: string, time: Seconds): Home[] {
  const own = homes.find(([known]) => known === address);
  const others = homes.filter((home) => home !== own).sort((a, b) => votesAt(b, time) - votesAt(a, time));
  return [[address, 1 + (own ? votesAt(own, time) : 0), time], ...others.slice(0, most - 1)];
}

/** A share of the good votes is needed, so that a few uploads cannot vouch for a censor's address. */
export function wasHome(homes: readonly Home[], address: string, time: Seconds): boolean {
  const least = Math.max(leastVotes, leastShare * sumBy(homes, (home) => votesAt(home, time)));
  return homes.some((home) => home[0] === address && votesAt(home, time) >= least);
}
