// Every hypothesis is scored with these, as a log-likelihood ratio against the baseline.

/** The evidence in one failure that a cause takes this share of the votes that the baseline leaves. */
export function failureGain(baseline: number, share: number): number {
  return Math.log1p((share * (1 - baseline)) / baseline);
}

/** The same for one good vote, which speaks against it. */
export function goodGain(share: number): number {
  return Math.log1p(-share);
}

/** The evidence of some units, such as networks or sites, under the probability of taking part that fits them best. */
export function mixture(units: readonly number[], priors: readonly number[]): { evidence: number; prior: number } {
  const odds = units.map((unit) => Math.exp(-Math.abs(unit)));
  let best = { evidence: -Infinity, prior: 0 };
  for (const prior of priors) {
    let evidence = 0;
    let product = 1;
    // Logarithms are slow and a list has thousands of units, so ratios are multiplied for as long as a number holds them.
    for (let index = 0; index < units.length; index++) {
      const unit = units[index] as number;
      const against = odds[index] as number;
      product *= unit > 0 ? prior + (1 - prior) * against : 1 - prior + prior * against;
      evidence += Math.max(0, unit);
      if (product < 1e-300) [evidence, product] = [evidence + Math.log(product), 1];
    }
    evidence += Math.log(product);
    if (evidence > best.evidence) best = { evidence, prior };
  }
  return best;
}

/** The evidence of some counts that a cause takes this share. */
export function binomial(counts: { failed: number; good: number; baseline: number }, share: number): number {
  return counts.failed * failureGain(counts.baseline, share) + counts.good * goodGain(share);
}
