import { groupBy, sumOf } from './collections.js';
import { logLikelihood, logSum } from './statistics.js';
import { shareOf, type Tally, tallyOf, type Vote } from './vote.js';

/** The rates at which a network may lose any site, with their priors. Beyond the last it is not loss. */
const LOSS_RATES = [
  { rate: 0.02, prior: 0.86 },
  { rate: 0.06, prior: 0.08 },
  { rate: 0.12, prior: 0.02 },
  { rate: 0.2, prior: 0.012 },
  { rate: 0.3, prior: 0.01 },
  { rate: 0.42, prior: 0.008 },
  { rate: 0.56, prior: 0.006 },
  { rate: 0.72, prior: 0.004 },
];

/** The shares of the other sites that may be blocked themselves, and so say nothing of loss. */
const BLOCKED_SHARES = [0.01, 0.15, 0.4, 0.8];
const BLOCKED_RATE = 0.96;

/** How well each loss rate accounts for the other sites, as logarithms that sum to one. */
function lossPosterior(sites: readonly Tally[], share: number): number[] {
  const ifBlocked = sites.map(
    (site) => logSum([logLikelihood(site, BLOCKED_RATE), logLikelihood(site, share)]) - Math.LN2,
  );
  const weights = LOSS_RATES.map(({ rate, prior }) => {
    const fits = BLOCKED_SHARES.map((blockedShare) =>
      sumOf(sites.entries(), ([index, site]) =>
        logSum([
          Math.log(1 - blockedShare) + logLikelihood(site, rate),
          Math.log(blockedShare) + (ifBlocked[index] ?? 0),
        ]),
      ),
    );
    return Math.log(prior) + logSum(fits);
  });
  const whole = logSum(weights);
  return weights.map((weight) => weight - whole);
}

/**
 * The evidence that a site was singled out, and did not merely share the losses of its networks. Loss strikes all sites
 * alike, while a block leaves some alone.
 */
export function selectiveEvidence(
  during: readonly Vote[],
  panel: readonly (Tally & { readonly probe_asn: number; readonly target: string })[],
): number {
  const others = groupBy(panel, (row) => row.probe_asn);
  return sumOf(
    groupBy(during, (vote) => vote.of.probe_asn),
    ([probe_asn, votes]) => {
      const own = tallyOf(votes);
      if (own.blocked === 0) return 0;
      const share = Math.min(BLOCKED_RATE, shareOf(own));
      const sites = [...groupBy(others.get(probe_asn) ?? [], (row) => row.target).values()].map((rows) => ({
        ok: sumOf(rows, ({ ok }) => ok),
        blocked: sumOf(rows, ({ blocked }) => blocked),
      }));
      const posterior = lossPosterior(sites, share);
      const ifLoss = logSum(LOSS_RATES.map(({ rate }, index) => (posterior[index] ?? 0) + logLikelihood(own, rate)));
      // The share was fitted, and the network picked for having failures: both flatter it.
      return logLikelihood(own, share) - ifLoss - Math.LN2;
    },
  );
}
