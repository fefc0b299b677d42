// Every hypothesis is scored with these, as a log-likelihood ratio against the baseline.

/** The evidence in one failure that a cause takes this share of the votes that the baseline leaves. */
export function failureGain(baseline: number, share: number): number {
  return Math.log1p((share * (1 - baseline)) / baseline);
}

/** The same for one good vote, which speaks against it. */
export function goodGain(share: number): number {
  return Math.log1p(-share);
}

/** The evidence of a unit, such as a network or a site, that takes part with some probability. */
export function mixed(evidence: number, prior: number): number {
  const [inside, outside] = [evidence + Math.log(prior), Math.log1p(-prior)];
  return Math.max(inside, outside) + Math.log1p(Math.exp(-Math.abs(inside - outside)));
}

/** The evidence of many units, under the probability of taking part that fits them best. */
export function mixture(units: readonly number[], priors: readonly number[]): { evidence: number; prior: number } {
  // A list has thousands of units, and most have the same few good votes.
  const counts = new Map<number, number>();
  for (const unit of units) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  let best = { evidence: -Infinity, prior: 0 };
  for (const prior of priors) {
    let evidence = 0;
    for (const [unit, count] of counts) evidence += count * mixed(unit, prior);
    if (evidence > best.evidence) best = { evidence, prior };
  }
  return best;
}

/** The evidence of some counts that a cause takes this share. */
export function binomial(counts: { failed: number; good: number; baseline: number }, share: number): number {
  return counts.failed * failureGain(counts.baseline, share) + counts.good * goodGain(share);
}
