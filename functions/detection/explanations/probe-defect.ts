import { DETECTION } from '../../../rules/detection.js';
import { greatest, groupBy, sumOf } from '../../platform/collections.js';
import { failuresOf, shareOf, tallyOf, total } from '../changepoints/baseline.js';
import { countObservers } from '../votes/vote.js';
import { type Case, failsAlike, type Support } from './case.js';

const { othersFail, othersWork, failsAbroad, othersWorkAbroad, trustedAfter, ...RELEASE } =
  DETECTION.explanations.release;

/** Hypothesis: the failures are those of one release of the probe, and the others work. */
export function probeDefect({ before, during, abroad, meanwhile, until }: Case): Support {
  const releases = groupBy(during, ({ vote }) => vote.software_version);
  const [release, own] = greatest(releases, ([, readings]) => tallyOf(readings).failed) ?? [];
  if (!release || !own) return undefined;
  const share = shareOf(tallyOf(own));
  const same = meanwhile.filter((row) => row.software_version === release);
  const countries = [...groupBy(same, ({ probe_cc }) => probe_cc).values()].map((rows) =>
    failsAlike(total(rows), share),
  );
  // One busy country that blocks the site too must not outvote all those where the release works.
  const sameAbroad = sumOf(countries, Math.sign) >= 0 ? failsAlike(total(same), share) : -Infinity;
  const failsMostly = share >= (sameAbroad <= othersWorkAbroad.surely ? RELEASE.shareIfFineAbroad : RELEASE.share);
  const others = during.filter(({ vote }) => vote.software_version !== release);
  const failed = countObservers(failuresOf(others));
  const othersHere = failsAlike({ failed, ok: countObservers(others.map(({ vote }) => vote)) - failed }, share);
  if (othersHere >= othersFail.surely) return undefined;
  if (othersHere <= othersWork.surely && failsMostly) return 'finding';

  const othersAbroad = failsAlike(total(meanwhile.filter((row) => row.software_version !== release)), share);
  if (sameAbroad >= failsAbroad.surely && othersAbroad <= othersWorkAbroad.surely) return 'finding';
  if (othersHere >= othersFail.probably) return undefined;
  if (sameAbroad >= failsAbroad.probably && othersAbroad < othersWorkAbroad.probably) return 'doubt';
  if (othersHere <= othersWork.probably && failsMostly) return 'doubt';

  const worked =
    tallyOf(before.filter(({ vote }) => vote.software_version === release)).ok +
    total(abroad.filter((row) => row.software_version === release && row.hour < until)).ok;
  return worked < trustedAfter && before.length > 0 ? 'doubt' : undefined;
}
