// The words of `oonipipe why`, which the command line and the pages share.
import { sumBy } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS, kindOfEvent } from '../../../rules/event-kinds.js';
import { setOf } from '../../platform/collections.js';
import { fromIso, HOUR, MINUTE } from '../../platform/time.js';
import type { VoteTotals, Weighing, Why } from '../why-reply.js';
import {
  capitalised,
  counted,
  moment,
  networkName,
  number,
  partOfWhole,
  placeName,
  share,
  shortList,
  siteName,
} from './format.js';

type Found = Omit<Why, 'sentence'>;

const score = (value: number): string => value.toFixed(1).replace('-0.0', '0.0');
/** The reason in a kind's sentence, without its opening denial of censorship. */
const causeOf = (kind: string): string => kindOfEvent(kind).cause?.replace(/^This is not [^:]*: /, '') ?? kind;
const failuresOf = ({ n_failed, n_ok }: Pick<VoteTotals, 'n_failed' | 'n_ok'>, where = ''): string =>
  `${number(n_failed)} of ${counted(n_failed + n_ok, 'vote')} (${share(n_failed, n_failed + n_ok)})${where} failed`;

/** The failures on the targets and networks that were weighed together. Good votes elsewhere are no part of the evidence. */
function weighedFailuresOf({ weighings, votes, totals }: Found): string {
  const [first] = weighings;
  const together = weighings.filter(({ hour, evidence }) => hour === first?.hour && evidence === first.evidence);
  const weighed = votes.filter(({ target, probe_asn }) =>
    together.some((each) => each.target === target && each.asns.includes(probe_asn)),
  );
  if (weighed.length === 0 || weighed.length === votes.length) return failuresOf(totals);
  const targets = shortList(setOf(weighed.map(({ target }) => target)).map(siteName));
  const networks = shortList(setOf(weighed.map(({ probe_asn }) => probe_asn)).map((asn) => networkName(asn)));
  return failuresOf(
    { n_failed: sumBy(weighed, ({ n_failed }) => n_failed), n_ok: sumBy(weighed, ({ n_ok }) => n_ok) },
    ` for ${targets} on ${networks}`,
  );
}

function fromFewSources({ totals: { n_failed_measurements, n_probes, n_sessions } }: Found): string {
  const failures = `all ${counted(n_failed_measurements, 'failure')}`;
  if (n_probes + n_sessions === 1) return `${failures} came from one ${n_probes === 1 ? 'probe' : 'session'}`;
  const observers = [
    n_probes > 0 && counted(n_probes, 'probe'),
    n_sessions > 0 && `${counted(n_sessions, 'session')} without an id`,
  ];
  return `${failures} came from ${shortList(observers.filter((each) => each !== false))}, and a few broken devices could have sent them`;
}

/** Why a rival is the better explanation, by the name of its scope. The others say what their kind says. */
const RIVALS: readonly (readonly [RegExp, (found: Found) => string])[] = [
  [/sources?$/, fromFewSources],
  [/^newcomers$/, () => 'the failures came from sources that are new to the network, while known ones got through'],
  [/^weather$/, (found) => `${weighedFailuresOf(found)}, with a symptom that overload and bad links cause too`],
  [/^thin past$/, () => 'it worked too seldom before to show that anything changed'],
  [
    /^test helper$/,
    () => 'the test helper failed in many of the same measurements, so the fault is probably at the site',
  ],
];

function reasonOf({ kind, scopes: [best], evidence, threshold }: Weighing, found: Found): string {
  if (kind === 'chance')
    return `${weighedFailuresOf(found)}, which is evidence of ${score(evidence)} where a block needs ${score(threshold)}`;
  if (CENSORSHIP_KINDS.includes(kind))
    return 'it looked like a block in that hour, and later votes did not bear that out';
  const [, rival] = RIVALS.find(([pattern]) => best?.kind === kind && pattern.test(best.scope)) ?? [];
  return rival?.(found) ?? causeOf(kind);
}

/** Where there was too little to weigh. */
function reasonInVotes({ totals, site, probe_cc }: Found): string {
  const { n_failed, n_ok, n_down, n_unknown, first_failed_at, last_failed_at, last_voted_at } = totals;
  if (n_failed + n_ok + n_down + n_unknown === 0) {
    const last = last_voted_at ? `since ${moment(last_voted_at)}` : `in the ${DETECTION.baseline.memory} days before`;
    return `no measurement of ${siteName(site)} in ${placeName(probe_cc)} has counted ${last}`;
  }
  if (n_failed === 0 && n_down > n_ok) return `the test helper failed too, in ${counted(n_down, 'vote')}`;
  if (n_failed === 0)
    return n_ok > 0
      ? `none of ${counted(n_ok, 'vote')} failed`
      : `none of ${counted(n_unknown, 'vote')} could be judged`;
  const span = fromIso(last_failed_at ?? '') - fromIso(first_failed_at ?? '');
  if (n_failed > 2 && span < Math.min(HOUR, n_failed * DETECTION.sources.burstMinutes * MINUTE))
    return `all ${number(n_failed)} failed votes came within ${counted(Math.floor(span / MINUTE) + 1, 'minute')}, and a burst counts as one source`;
  return `${failuresOf(totals)}, which its baseline can explain`;
}

function ofDeclared(block: NonNullable<Why['block']>, { weighings: [weighing], announced_at }: Found): string {
  if (block.mark === 'false') return 'No alert stands: a reviewer marked this block false.';
  if (block.kind === 'standing')
    return announced_at
      ? `Alert: it was already blocked when first measured, and was announced as such at ${moment(announced_at)}.`
      : `No alert: it has been blocked since it was first measured, at ${moment(block.started_at)}, so it shows no onset.`;
  const isWeighed = weighing?.kind === block.kind;
  const grounds = isWeighed
    ? `, when evidence of ${score(weighing.evidence)} passed the threshold of ${score(weighing.threshold)} and beat every rival`
    : block.mark === 'confirmed'
      ? ', and a reviewer confirmed it'
      : '';
  const declared = `the block was declared at ${moment(block.detected_at)}${grounds}`;
  return announced_at
    ? `Alert: ${declared}.`
    : `Blocked: ${declared}, but no run has announced it; runs announce only the last 72 hours, and nothing while alerts are paused.`;
}

/** One sentence that says why there was an alert, or why there was none. */
export function whySentence(found: Found): string {
  const { block, weighings, is_stale, to } = found;
  const isBlock = block !== null && CENSORSHIP_KINDS.includes(block.kind);
  if (isBlock && block.detected_at <= to) return ofDeclared(block, found);
  const [weighing] = weighings;
  if (is_stale && !weighing && !block) return 'No alert yet: detection has not examined the latest data of that day.';
  const cause = block && !isBlock && block.detected_at <= to ? causeOf(block.kind) : undefined;
  const reason = weighing ? reasonOf(weighing, found) : (cause ?? reasonInVotes(found));
  return isBlock
    ? `No alert yet: ${reason}; the block was declared later, at ${moment(block.detected_at)}.`
    : `No alert: ${reason}.`;
}

export interface WhyTable {
  readonly label: string;
  readonly note: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** The votes, and the scopes of the weighing that decided, if there are any. */
export function whyTables({ from, to, votes, weighings: [weighing] }: Found): WhyTable[] {
  const ofVotes = {
    label: 'Votes',
    note: `From ${moment(from)} to ${moment(to)}. A vote is what one observer found of one target in one hour.`,
    head: ['Target', 'Network', 'Failed', 'Worked', 'Down', 'Not judged', 'Baseline: failed before'],
    rows: votes.map(({ target, probe_asn, n_failed, n_ok, n_down, n_unknown, n_before, n_failed_before }) => [
      target,
      `AS${probe_asn}`,
      ...[n_failed, n_ok, n_down, n_unknown].map(number),
      n_before > 0 ? partOfWhole(n_failed_before, n_before) : 'no votes',
    ]),
  };
  const ofScopes = weighing && {
    label: 'What was weighed',
    note:
      `${weighing.target} at ${moment(fromIso(weighing.hour) + HOUR)}, with the symptom ${weighing.symptom}, ` +
      `which ${(100 * weighing.baseline).toFixed(1)}% of its votes show by chance. A block had evidence of ` +
      `${score(weighing.evidence)} against a threshold of ${score(weighing.threshold)}. A score is evidence less cost, and the highest wins.`,
    head: ['Scope', 'Would be', 'Score'],
    rows: weighing.scopes.map((each) => [each.scope, capitalised(kindOfEvent(each.kind).label), score(each.score)]),
  };
  return [ofVotes, ofScopes].filter((table): table is typeof ofVotes => table !== undefined && table.rows.length > 0);
}
