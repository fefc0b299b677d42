import { groupBy, sumOf } from './collections.js';
import { logLikelihood, logSum } from './statistics.js';
import { shareOf, type Tally, tallyOf, type Vote } from './vote.js';

/** The rates at which a network may lose any site, with their priors. Beyond the last it is not loss. */
const LOSS_RATES = [
  { rate: 0.02, prior: 0.86 },
  { rate: 0.06, prior: 0.08 },
  ...[0.11, 0.17, 0.24, 0.31, 0.39, 0.47, 0.55, 0.63, 0.71, 0.78].map((rate) => ({
    rate,
    prior: 0.0012 / rate + 0.002,
  })),
];

/** The shares of the other sites that may be blocked themselves, and so say nothing of loss. */
const BLOCKED_SHARES = [0.01, 0.15, 0.4, 0.8];
const BLOCKED_RATE = 0.96;
/** Of those, how many may be only partly blocked. If all could be, any loss would pass for blocking. */
const PARTLY_BLOCKED = 0.12;
/** Loss strikes some sites harder than others: this many times the odds. */
const UNEVENNESS = 1.6;

/** Losses come in clumps, so a long run of votes says less than its length suggests. */
function tempered({ ok, blocked }: Tally, most: number): Tally {
  const weight = Math.min(1, most / (ok + blocked));
  return { ok: ok * weight, blocked: blocked * weight };
}

/** How well each loss rate accounts for the other sites, as logarithms that sum to one. */
function lossPosterior(sites: readonly Tally[], share: number): number[] {
  // Most sites are measured once or twice, and so have the same tally.
  const kinds = [...groupBy(sites, ({ ok, blocked }) => ok * 1e6 + blocked).values()].map(
    ({ 0: site, length: times }) => ({
      site,
      times,
      ifBlocked: logSum([
        Math.log(1 - PARTLY_BLOCKED) + logLikelihood(site, BLOCKED_RATE),
        Math.log(PARTLY_BLOCKED) + logLikelihood(site, share),
      ]),
    }),
  );
  const weights = LOSS_RATES.map(({ rate, prior }) => {
    // Against being blocked, and bounded so that the sums below stay finite.
    const odds = kinds.map(({ site, times, ifBlocked }) => ({
      times,
      each: Math.exp(Math.min(600, logLikelihood(site, rate) - ifBlocked)),
    }));
    const fits = BLOCKED_SHARES.map((blocked) =>
      sumOf(odds, ({ times, each }) => times * Math.log((1 - blocked) * each + blocked)),
    );
    return Math.log(prior) + logSum(fits);
  });
  const whole = logSum(weights);
  return weights.map((weight) => weight - whole);
}

function likelihoodUnderLoss(own: Tally, rate: number): number {
  const harder = (UNEVENNESS * rate) / (1 + (UNEVENNESS - 1) * rate);
  return logSum([Math.log(0.8) + logLikelihood(own, rate), Math.log(0.2) + logLikelihood(own, harder)]);
}

/**
 * The evidence that a site was singled out, and did not merely share the losses of its networks. Loss strikes all sites
 * alike, while a block leaves some alone.
 */
export function selectiveEvidence(
  during: readonly Vote[],
  panel: readonly (Tally & { readonly probe_asn: number; readonly target: number })[],
): number {
  const others = groupBy(panel, (row) => row.probe_asn);
  return sumOf(
    groupBy(during, (vote) => vote.of.probe_asn),
    ([probe_asn, votes]) => {
      const own = tempered(tallyOf(votes), 80);
      if (own.blocked === 0) return 0;
      const share = Math.min(BLOCKED_RATE, shareOf(own));
      const sites = [...groupBy(others.get(probe_asn) ?? [], (row) => row.target).values()].map((rows) => ({
        ok: sumOf(rows, ({ ok }) => ok),
        blocked: sumOf(rows, ({ blocked }) => blocked),
      }));
      const posterior = lossPosterior(
        sites.map((site) => tempered(site, 20)),
        share,
      );
      const ifLoss = logSum(
        LOSS_RATES.map(({ rate }, index) => (posterior[index] ?? 0) + likelihoodUnderLoss(own, rate)),
      );
      // The share was fitted, and the network picked for having failures: both flatter it.
      return logLikelihood(own, share) - ifLoss - Math.LN2;
    },
  );
}
