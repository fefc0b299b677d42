import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { failuresOf, type Reading, shareOf, tallyOf, withoutCutOff } from '../changepoints/baseline.js';
import { inOrder } from '../changepoints/pools.js';
import type { Failure, Series } from '../votes/vote.js';
import type { Case, Support } from './case.js';
import { networkFault } from './network-fault.js';
import { probeDefect } from './probe-defect.js';
import { resolverFault } from './resolver-fault.js';
import { ruleChange } from './rule-change.js';
import { serverRefusal } from './server-refusal.js';
import { awaitsAbroad, siteDown, worksAbroad } from './site-down.js';
import type { Surroundings } from './surroundings.js';

const { caseHours } = DETECTION.explanations;

/** The hypotheses that need only the case and other countries. Of two that are as well supported, the first wins. */
const HYPOTHESES: readonly (readonly [EventKind, (facts: Case) => Support])[] = [
  ['rule_change', ruleChange],
  ['probe_defect', probeDefect],
  ['site_down', siteDown],
  ['resolver_fault', resolverFault],
];

export interface Explanation {
  readonly kind: EventKind;
  readonly support: NonNullable<Support>;
}

/** One series that fails, with its readings on either side of its onset. */
export interface Suspect {
  readonly series: Series;
  readonly before: readonly Reading[];
  readonly during: readonly Reading[];
}

export interface Inquiry {
  readonly suspects: readonly Suspect[];
  readonly failure: Failure;
  readonly hasOnset: boolean;
  readonly until: Seconds;
  readonly surroundings: Surroundings;
}

function caseOf(
  { failure, hasOnset, until, surroundings }: Inquiry,
  suspects: readonly Suspect[],
  counted = withoutCutOff,
): Case {
  const all = inOrder(counted(suspects.flatMap(({ during }) => during)));
  const latest = all.filter(({ vote }) => vote.time >= until - caseHours * HOUR);
  const during = latest.some(({ failed }) => failed) ? latest : all;
  const failures = failuresOf(during);
  const onset = failures[0]?.time ?? until;
  const from = startOfHour(onset);
  const abroad = surroundings.abroad(setOf(suspects.map(({ series }) => series.target)), failure);
  const hours = new Set(failures.flatMap(({ time }) => [-HOUR, 0, HOUR].map((shift) => startOfHour(time) + shift)));
  // What worked abroad in the first hour may have done so before the onset.
  const early = (onset - from) / HOUR;
  const meanwhile = abroad
    .filter(({ hour }) => hour >= from && hour < until && hours.has(hour))
    .map((row) => (row.hour > from ? row : { ...row, ok: Math.max(0, row.ok - early * (row.ok + row.failed)) }));
  const before = suspects.flatMap((suspect) => suspect.before);
  return {
    failure,
    hasOnset,
    before,
    during,
    failures,
    share: shareOf(tallyOf(during)),
    from,
    until,
    abroad,
    meanwhile,
  };
}

function bestHypothesis(facts: Case): Explanation | undefined {
  const supported = HYPOTHESES.flatMap(([kind, test]) => {
    const support = test(facts);
    return support ? { kind, support } : [];
  });
  return supported.find(({ support }) => support === 'finding') ?? supported[0];
}

/** Suspects by what stands or falls together: the address on which several services fail, or else a service. */
function unitsOf(suspects: readonly Suspect[]): { address: string; own: Suspect[]; services: string[] }[] {
  const services = [...groupBy(suspects, ({ series }) => series.service)].map(([service, own]) => {
    const failures = own.flatMap(({ during }) => failuresOf(during));
    const [address = '', ...others] = setOf(failures.map((vote) => (vote.layer === 'dns' ? '' : vote.address)));
    return { service, own, address: others.length > 0 ? '' : address };
  });
  return [...groupBy(services, ({ service, address }) => address || service).values()].map((unit) => ({
    address: unit.length > 1 ? unit[0].address : '',
    own: unit.flatMap(({ own }) => own),
    services: unit.map(({ service }) => service),
  }));
}

/**
 * What else than the network explains each service; one that is left out is unexplained. A thinly measured service says
 * little by itself, so it shares the explanation of them all, unless it has clearly worked abroad.
 */
export async function explainEach(inquiry: Inquiry): Promise<Map<string, Explanation>> {
  const { suspects, surroundings, failure } = inquiry;
  const refusal = serverRefusal({ failure });
  if (refusal)
    return new Map(suspects.map(({ series }) => [series.service, { kind: 'server_refusal', support: refusal }]));
  await surroundings.lookAbroad(suspects.map(({ series }) => series.target));
  const units = inquiry.hasOnset
    ? unitsOf(suspects)
    : [...groupBy(suspects, ({ series }) => series.service).values()].flatMap(unitsOf);
  const isSet = inquiry.hasOnset && units.length > 1;
  const shared = isSet ? bestHypothesis(caseOf(inquiry, suspects)) : undefined;
  const explained = new Map<string, Explanation>();
  for (const { own, services } of units) {
    const facts = caseOf(inquiry, own);
    const alone = bestHypothesis(facts);
    const inherited = shared?.kind === 'site_down' && worksAbroad(facts) ? undefined : shared;
    // Among many thin services some look like one release's by chance, so a set's doubts are of the whole.
    const explanation = !isSet || alone?.support === 'finding' || alone?.kind === 'site_down' ? alone : undefined;
    const chosen = explanation ?? inherited;
    if (chosen) for (const service of services) explained.set(service, chosen);
  }
  return explained;
}

/** Whether some suspects' targets have been seen to work in other countries lately. */
export function isUpAbroad(inquiry: Inquiry): boolean {
  return worksAbroad(caseOf(inquiry, inquiry.suspects));
}

export function isTooEarly(inquiry: Inquiry): boolean {
  return inquiry.failure !== 'refused' && awaitsAbroad(caseOf(inquiry, inquiry.suspects));
}

export interface NetworkInquiry extends Inquiry {
  readonly threshold: number;
  /** Whether all its suspects were blocked not long ago. */
  readonly isReturn: boolean;
  isKnownBlock(target: string, probe_asn: number): boolean;
}

/** The services that merely share the losses of their networks. */
export async function explainByNetwork(inquiry: NetworkInquiry): Promise<Map<string, Explanation>> {
  const { suspects, surroundings, threshold, isKnownBlock, isReturn } = inquiry;
  // Probes on which nothing works are what this hypothesis is about.
  const facts = caseOf(inquiry, suspects, (all) => all);
  const sessions = await surroundings.sessions(facts, isKnownBlock);
  const addresses = unitsOf(suspects).filter(({ address }) => address !== '');
  const lost = networkFault(facts, { sessions, addresses, threshold, isReturn });
  return new Map([...lost].map(([service, support]) => [service, { kind: 'network_fault', support }]));
}
