import { DETECTION } from '../../../rules/detection.js';
import { sumOf } from '../../platform/collections.js';
import { type Reading, shareOf, tallyOf, total } from '../changepoints/baseline.js';
import { oneEach } from '../changepoints/pools.js';
import { findRise, gainOf } from '../changepoints/rise.js';
import { FORGED, sessionOf } from '../votes/vote.js';

// Hypothesis: the network loses connections, or has none, so other sites fail as often in the same sessions.

const NETWORK = DETECTION.explanations.network;
const { usualNoise } = DETECTION.baseline;

/** What one observer found in one hour of every service that is not known to be blocked. */
export interface Session {
  readonly key: string;
  readonly observer: number;
  readonly findings: readonly {
    readonly service: string;
    readonly address: string;
    /** With one of the case's symptoms. Other failures are left out. */
    readonly failed: boolean;
    /** Whether the case is about it. */
    readonly isMember: boolean;
  }[];
}

/** Probes that are cut off fail on everything. If that is a shutdown, their silence shows it. */
export function nothingWorks(sessions: readonly Session[]): boolean {
  const findings = sessions.flatMap((session) => session.findings);
  const services = new Set(findings.map(({ service }) => service));
  return services.size >= DETECTION.votes.cutOffTargets && 1 - shareOf(tallyOf(findings)) <= NETWORK.nothingWorks;
}

/** The chance that each session loses any one site, from the findings that `counts` accepts. */
function lossRates(
  sessions: readonly Session[],
  counts: (finding: Session['findings'][number]) => boolean,
): Map<string, number> {
  const tallies = sessions.map(({ key, findings }) => ({ key, ...tallyOf(findings.filter(counts)) }));
  const { ok, failed } = total(tallies);
  const overall = failed / (ok + failed + NETWORK.priorVotes);
  return new Map(
    tallies.map((own) => [
      own.key,
      (own.failed + NETWORK.priorVotes * overall) / (own.ok + own.failed + NETWORK.priorVotes),
    ]),
  );
}

/** A short list that fails whole cannot be told from a block, and is taken for one. */
export function isAllThatIsTested(sessions: readonly Session[]): boolean {
  const findings = sessions.flatMap((session) => session.findings);
  const services = new Set(findings.map(({ service }) => service));
  return services.size < DETECTION.votes.cutOffTargets && findings.every(({ failed }) => failed);
}

/**
 * The evidence that is left of one service's rise once each failure is weighed against the losses beside it. The other
 * services of its case are no loss, unless they are most of what was tested, and were not blocked together before.
 */
export function evidenceBeyondLoss(
  service: string,
  readings: readonly Reading[],
  sessions: readonly Session[],
  isReturn: boolean,
): number {
  const findings = sessions.flatMap((session) => session.findings);
  const areFew = isReturn || findings.filter(({ isMember }) => isMember).length * 2 <= findings.length;
  const rates = lossRates(sessions, (finding) => (areFew ? !finding.isMember : finding.service !== service));
  const usual = sumOf(rates.values(), Number) / Math.max(1, rates.size);
  if (usual === 0) return Infinity;
  const weighed = oneEach(readings).map((reading) => ({
    ...reading,
    rate: Math.max(reading.rate, rates.get(sessionOf(reading.vote)) ?? usual),
  }));
  return findRise(weighed).evidence;
}

/** The evidence, at its height, that the sites on one address fail in sessions whose other sites work. */
export function evidenceOfAddress(address: string, sessions: readonly Session[]): number {
  const rates = lossRates(sessions, (finding) => finding.address !== address);
  const { failuresPerHour, shares } = DETECTION.rise;
  const [{ share }] = shares;
  let [sum, most] = [0, 0];
  for (const { key, findings } of sessions) {
    const { ok, failed } = tallyOf(findings.filter((finding) => finding.address === address));
    const gain = gainOf(Math.max(usualNoise, rates.get(key) ?? 0), share);
    sum = Math.max(0, sum + Math.min(failed, failuresPerHour) * gain + ok * Math.log(1 - share));
    most = Math.max(most, sum);
  }
  return most;
}

/**
 * The evidence that failures keep to a set of sites: the case's fail again for the next observer, and those that
 * worked work again. Under loss, neither says anything of the next time.
 */
export function evidenceOfSet(sessions: readonly Session[]): number {
  const rates = lossRates(sessions, () => true);
  const last = new Map<string, { failed: boolean; observer: number }>();
  let evidence = 0;
  for (const { key, observer, findings } of sessions) {
    const loss = Math.min(1 - usualNoise, Math.max(usualNoise, rates.get(key) ?? 0));
    for (const { service, failed, isMember } of findings) {
      const before = last.get(service);
      last.set(service, { failed, observer });
      if (!before || before.observer === observer || (failed && before.failed && !isMember)) continue;
      const inSet = before.failed
        ? 1 - (1 - NETWORK.repeatShare) * (1 - loss)
        : Math.max(usualNoise, loss * NETWORK.lossLeft);
      evidence += Math.log(failed ? inSet / loss : (1 - inSet) / (1 - loss));
    }
  }
  return evidence;
}

/** Loss does not forge answers, so these need only a site that works beside them. */
export function isForged(readings: readonly Reading[]): boolean {
  const failures = readings.filter(({ failed }) => failed);
  return failures.filter(({ vote }) => FORGED.includes(vote.symptom)).length * 2 > failures.length;
}
