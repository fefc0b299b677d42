import { DETECTION, isMost } from '../../../rules/detection.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { type Reading, shareOf, tallyOf, total } from '../changepoints/baseline.js';
import { oneEach } from '../changepoints/pools.js';
import { findRise, gainOf } from '../changepoints/rise.js';
import { FORGED, sessionOf } from '../votes/vote.js';
import type { Case, Support } from './case.js';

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
function nothingWorks(sessions: readonly Session[]): boolean {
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
function isAllThatIsTested(sessions: readonly Session[]): boolean {
  const findings = sessions.flatMap((session) => session.findings);
  const services = new Set(findings.map(({ service }) => service));
  return services.size < DETECTION.votes.cutOffTargets && findings.every(({ failed }) => failed);
}

/**
 * The evidence that is left of one service's rise once each failure is weighed against the losses beside it. The other
 * services of its case are no loss, unless they are most of what was tested, and were not blocked together before.
 */
function evidenceBeyondLoss(
  service: string,
  readings: readonly Reading[],
  sessions: readonly Session[],
  isReturn: boolean,
): number {
  const findings = sessions.flatMap((session) => session.findings);
  const areFew = isReturn || !isMost(findings.filter(({ isMember }) => isMember).length, findings.length);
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
function evidenceOfAddress(address: string, sessions: readonly Session[]): number {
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
function evidenceOfSet(sessions: readonly Session[]): number {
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
function isForged(readings: readonly Reading[]): boolean {
  const failures = readings.filter(({ failed }) => failed);
  return isMost(failures.filter(({ vote }) => FORGED.includes(vote.symptom)).length, failures.length);
}

interface Network {
  readonly sessions: readonly Session[];
  /** Those on which several of the case's services fail. */
  readonly addresses: readonly { readonly address: string; readonly services: readonly string[] }[];
  readonly threshold: number;
  readonly isReturn: boolean;
}

/**
 * Hypothesis: the network loses connections, or has none, so other sites fail as often in the same sessions.
 * It returns the services that are not singled out.
 */
export function networkFault(
  { during }: Case,
  { sessions, addresses, threshold, isReturn }: Network,
): Map<string, NonNullable<Support>> {
  const services = [...groupBy(during, ({ series }) => series.service)];
  if (nothingWorks(sessions)) return new Map(services.map(([service]) => [service, 'finding']));
  if (isAllThatIsTested(sessions) || isForged(during) || evidenceOfSet(sessions) >= NETWORK.repeatEvidence)
    return new Map();
  const enough = threshold - NETWORK.allowance;
  const byAddress = new Set(
    addresses.filter(({ address }) => evidenceOfAddress(address, sessions) >= enough).flatMap((each) => each.services),
  );
  const lost = services.filter(
    ([service, readings]) =>
      !byAddress.has(service) && evidenceBeyondLoss(service, readings, sessions, isReturn) < enough,
  );
  return new Map(lost.map(([service]) => [service, 'doubt']));
}
