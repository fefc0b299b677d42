import { DETECTION } from '../../../rules/detection.js';
import { greatest, groupBy, sumOf } from '../../platform/collections.js';
import { releaseOf } from '../blocks/block.js';
import { failuresOf, type Reading, shareOf, tallyOf, total } from '../changepoints/baseline.js';
import { countObservers } from '../votes/vote.js';
import { type Case, failsAlike, type Support } from './case.js';

const RELEASE = DETECTION.explanations.release;

/** The first three say that some fail as the suspected release does here, or if negative that they work. */
interface Evidence {
  readonly othersHere: number;
  readonly sameAbroad: number;
  readonly othersAbroad: number;
  /** Of its own votes here that fail. */
  readonly share: number;
  /** Whether the site has a past, in which it has hardly been loaded by this release anywhere. */
  readonly isUntried: boolean;
}

/** Against the release that failed most, if it is known. */
function evidenceOf({ before, during, abroad, meanwhile, until }: Case): Evidence | undefined {
  const releases = groupBy(during, ({ vote }) => vote.software_version);
  const [release, own] = greatest(releases, ([, readings]) => tallyOf(readings).failed) ?? [];
  if (!release || !own) return undefined;
  const share = shareOf(tallyOf(own));
  const others = during.filter(({ vote }) => vote.software_version !== release);
  const failed = countObservers(failuresOf(others));
  const same = meanwhile.filter((row) => row.software_version === release);
  const countries = [...groupBy(same, ({ probe_cc }) => probe_cc).values()].map((rows) =>
    failsAlike(total(rows), share),
  );
  const worked =
    tallyOf(before.filter(({ vote }) => vote.software_version === release)).ok +
    total(abroad.filter((row) => row.software_version === release && row.hour < until)).ok;
  return {
    othersHere: failsAlike({ failed, ok: countObservers(others.map(({ vote }) => vote)) - failed }, share),
    // One busy country that blocks the site too must not outvote all those where the release works.
    sameAbroad: sumOf(countries, Math.sign) >= 0 ? failsAlike(total(same), share) : -Infinity,
    othersAbroad: failsAlike(total(meanwhile.filter((row) => row.software_version !== release)), share),
    share,
    isUntried: worked < RELEASE.trustedAfter && before.length > 0,
  };
}

function shows(evidence: Evidence, level: 'surely' | 'probably'): boolean {
  const { othersHere, sameAbroad, othersAbroad, share, isUntried } = evidence;
  const isFineAbroad = sameAbroad <= RELEASE.othersWorkAbroad.surely;
  const failsMostly = share >= (isFineAbroad ? RELEASE.shareIfFineAbroad : RELEASE.share);
  const failsAloneHere = failsMostly && othersHere <= RELEASE.othersWork[level];
  const failsAloneAbroad = sameAbroad >= RELEASE.failsAbroad[level] && othersAbroad < RELEASE.othersWorkAbroad[level];
  const othersFailToo = othersHere >= RELEASE.othersFail[level];
  return !othersFailToo && (failsAloneHere || failsAloneAbroad || (isUntried && level === 'probably'));
}

/** Hypothesis: the failures are those of one release of the probe, and the others work. */
export function probeDefect(facts: Case): Support {
  const evidence = evidenceOf(facts);
  if (evidence && shows(evidence, 'surely')) return 'finding';
  return evidence && shows(evidence, 'probably') ? 'doubt' : undefined;
}

/** The same under an older block, which takes most votes of the other releases and leaves too few to weigh. */
export function sparesOtherReleases(during: readonly Reading[]): boolean {
  const release = releaseOf('probe_defect', failuresOf(during));
  const { ok, failed } = tallyOf(during.filter(({ vote }) => vote.software_version !== release));
  return ok > failed;
}
