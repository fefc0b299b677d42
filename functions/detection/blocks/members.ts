import { DETECTION } from '../../../rules/detection.js';
import { groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { failuresOf, type Reading, withoutCutOff } from '../changepoints/baseline.js';
import { commonestSymptom, fromOnset } from '../changepoints/dates.js';
import { sourceOf } from '../changepoints/independence.js';
import { inOrder } from '../changepoints/pools.js';
import { findRise } from '../changepoints/rise.js';
import type { Suspect } from '../explanations/explain.js';
import { countObservers, type Failure, isClear, placeOf, type Series, type Vote } from '../votes/vote.js';
import { isOpen } from './block.js';
import type { CountryHour } from './country-hour.js';

const MEMBERS = DETECTION.members;
const { ownOnset, reachVotes } = DETECTION.dates;

/** A series that fails at present, by its own votes. */
export interface Member extends Suspect {
  readonly symptom: string;
  readonly evidence: number;
}

/** What a change is known to be about, and since when. */
export interface Ties {
  readonly failure: Failure;
  readonly onset: Seconds;
  readonly stage: 'declared' | 'later';
  readonly services: Set<string>;
  /** The symptoms on each of its networks. */
  readonly networks: Map<number, Set<string>>;
  readonly addresses: ReadonlySet<string>;
}

function timeOf(readings: readonly Reading[]): Seconds {
  return readings[0]?.vote.time ?? Infinity;
}

function startingAt<Each extends Suspect>(member: Each, time: Seconds): Each {
  const first = member.during.findIndex(({ failed, vote }) => failed && vote.time >= time);
  const cut = first < 0 ? member.during.length : first;
  return { ...member, before: [...member.before, ...member.during.slice(0, cut)], during: member.during.slice(cut) };
}

/** A site whose usual pace is just under the bar crosses it without having changed. */
function hasSlowed({ before, during }: Suspect): boolean {
  const median = (readings: readonly Reading[]): number =>
    readings.map(({ vote }) => vote.took_ms).sort((a, b) => a - b)[readings.length >> 1] ?? Infinity;
  const timed = before.filter(({ vote }) => vote.took_ms > 0);
  return median(during.filter(({ failed }) => failed)) >= DETECTION.rise.slowdown * median(timed);
}

/** The run with which a series ends, dated by the failures of its own symptom. */
export function memberOf(now: CountryHour, series: Series, failure: Failure): Member | undefined {
  const { evidence, readings } = findRise(withoutCutOff(findRise(now.freshReadings(series, failure)).readings));
  const symptom = commonestSymptom(failuresOf(readings));
  const from = timeOf(fromOnset(readings.filter(({ failed, vote }) => !failed || vote.symptom === symptom)));
  const before = now.readings(series, failure).filter(({ vote }) => vote.time < from);
  const member = { series, symptom, evidence, before, during: readings.filter(({ vote }) => vote.time >= from) };
  return evidence > 0 && (failure !== 'slow' || hasSlowed(member)) ? member : undefined;
}

/** The recent votes on a change's services, by network. */
function votesOfTies(now: CountryHour, { services, onset }: Ties): Map<number, { service: string; vote: Vote }[]> {
  const since = Math.max(onset, now.until - MEMBERS.joinHours * HOUR);
  const all = [...services]
    .flatMap((service) => now.seriesOf(service))
    .filter(({ input }) => input === '')
    .flatMap(({ service, votes }) => votes.filter(({ time }) => time >= since).map((vote) => ({ service, vote })));
  all.sort((a, b) => a.vote.time - b.vote.time);
  return groupBy(all, ({ vote }) => vote.probe_asn);
}

/** Among many sites some always fail by chance. So it costs if the change's others worked on a network meanwhile. */
function costOfSpared({ series, during }: Member, beside: readonly { service: string; vote: Vote }[]): number {
  const [first] = failuresOf(during);
  if (!first) return 0;
  const { time, vote: failure, layer, resolver_asn } = first;
  const others = beside.filter(
    ({ service, vote }) => service !== series.service && (layer !== 'dns' || vote.resolver_asn === resolver_asn),
  );
  const earlier = others.findLastIndex(({ vote }) => vote.time < startOfHour(time)) + 1;
  const votes = others.slice(Math.max(0, earlier - MEMBERS.spared.votesBefore));
  const good = votes.filter(({ vote }) => vote.vote === 'ok').length;
  const failed = votes.filter(({ vote }) => vote.vote === failure).length;
  return MEMBERS.spared.weight * Math.log(Math.max(1, (1 + good) / (1 + failed)));
}

/** The evidence that a series needs to be part of a change. */
function barFor(now: CountryHour, { series, symptom, before, during }: Member, ties: Ties): number {
  const failures = failuresOf(during);
  const symptoms = ties.networks.get(series.probe_asn);
  const isSameSite = ties.services.has(series.service);
  const isSameAddress = symptoms !== undefined && failures.some(({ address }) => ties.addresses.has(address));
  const lateness =
    MEMBERS.lateness * Math.log(1 + before.filter(({ failed, vote }) => !failed && vote.time > ties.onset).length);
  const extra = lateness + (symptoms && !symptoms.has(symptom) ? MEMBERS.otherSymptom : 0);
  if (timeOf(during) < ties.onset - MEMBERS.earlyHours * HOUR && ties.stage === 'later') return Infinity;
  if (failures.length <= MEMBERS.chanceFailures && !during.at(-1)?.failed) return Infinity;
  if ((isSameSite && symptoms) || isSameAddress) return MEMBERS.known + extra;
  if (isSameSite) return MEMBERS.sameSite[ties.stage] + extra;
  // One probe with a filter of its own must not ride in on somebody else's block.
  const isContradicted =
    failures.length < during.length && new Set(failures.map((vote) => sourceOf(vote, false))).size === 1;
  if (!symptoms || countObservers(failures) < MEMBERS.otherSiteObservers || isContradicted) return Infinity;
  // What failed before the change is no sign of being part of it.
  const early = findRise(during.filter(({ vote }) => vote.time < ties.onset - DETECTION.dates.gapHours * HOUR));
  const odds = now.inputs.n_services / ties.services.size;
  return MEMBERS.otherSite[ties.stage] + Math.log(Math.max(1, odds)) + early.evidence + extra;
}

/** The pages of a target that have worked on a network ever since a time. */
export function sparedPages(
  now: CountryHour,
  place: Pick<Series, 'target' | 'probe_asn'>,
  failure: Failure,
  since: Seconds,
): number {
  return now
    .seriesAt(place)
    .filter(({ input }) => input !== '')
    .map(({ votes }) => votes.filter(({ time }) => time >= since))
    .filter((votes) => !votes.some(({ vote }) => vote === failure))
    .reduce((sum, votes) => sum + votes.filter((vote) => isClear(vote, failure)).length, 0);
}

/** Of each target on each network: its pages if others of them work, or else the whole of it. */
function wholeOrPages(now: CountryHour, members: readonly Member[], failure: Failure): Member[] {
  return [...groupBy(members, ({ series }) => placeOf(series)).values()].flatMap((own) => {
    const pages = own.filter(({ series }) => series.input !== '');
    const whole = own.filter(({ series }) => series.input === '');
    // A lookup knows nothing of pages.
    if (own.every(({ symptom }) => symptom.startsWith('dns'))) return whole;
    const since = Math.min(...pages.map(({ during }) => timeOf(during)));
    // The block of one page may have taken all the votes on the whole.
    const isBesidePage =
      whole.length === 0 && now.blocksAt(own[0].series).some((block) => block.input !== '' && isOpen(block));
    return isBesidePage || (pages.length > 0 && sparedPages(now, own[0].series, failure, since) >= reachVotes)
      ? pages
      : whole;
  });
}

/** A failure or two just before a change are chance more often than an earlier onset, the more so the larger its set. */
function trimmed<Each extends Suspect>(members: readonly Each[], onset: Seconds): Each[] {
  return members
    .map((member) => {
      const early = findRise(member.during.filter(({ vote }) => vote.time < onset));
      return early.evidence < ownOnset + Math.log(members.length) ? startingAt(member, onset) : member;
    })
    .filter(({ during }) => during.length > 0);
}

/** The good votes of each, since the first of them failed, show when they all had. */
export function datedTogether<Each extends Suspect>(suspects: readonly Each[]): Each[] {
  const first = Math.min(...suspects.map(({ during }) => timeOf(during)));
  const pooled = suspects.flatMap(({ before, during }) => [
    ...before.filter(({ failed, vote }) => !failed && vote.time > first),
    ...during,
  ]);
  return trimmed(suspects, timeOf(fromOnset(inOrder(pooled))));
}

/** A suspect from the onset of the symptom that it shows now. */
export function byLatestSymptom<Each extends Suspect>(suspect: Each): Each {
  const failures = failuresOf(suspect.during);
  const symptom = commonestSymptom(failures.slice(-MEMBERS.latestFailures));
  const own = suspect.during.filter(({ failed, vote }) => !failed || vote.symptom === symptom);
  return startingAt(suspect, timeOf(fromOnset(own)));
}

/** A site that came in by repeating a failure from before the onset, and has only that repeat left, is tied to nothing. */
function withoutLoneRepeats(members: readonly Member[], dated: readonly Member[]): Member[] {
  const failuresBy = (all: readonly Member[]): Map<string, unknown[]> =>
    groupBy(
      all.flatMap(({ during }) => during.filter(({ failed }) => failed)),
      ({ series }) => series.service,
    );
  const [before, after] = [failuresBy(members), failuresBy(dated)];
  return dated.filter(
    ({ series: { service } }) => after.get(service)?.length !== 1 || before.get(service)?.length === 1,
  );
}

/** Those of the candidates that belong to a change. Each that does widens its ties for the others. */
export function admit(now: CountryHour, candidates: readonly Member[], ties: Ties): Member[] {
  const admitted = new Set<Member>();
  for (let size = -1; size < admitted.size;) {
    size = admitted.size;
    const able = candidates.filter((member) => !admitted.has(member) && member.evidence >= barFor(now, member, ties));
    if (able.length === 0) break;
    const beside = votesOfTies(now, ties);
    const costOf = (member: Member): number => costOfSpared(member, beside.get(member.series.probe_asn) ?? []);
    for (const member of able.filter((each) => each.evidence >= barFor(now, each, ties) + costOf(each))) {
      admitted.add(member);
      const { service, probe_asn } = member.series;
      ties.services.add(service);
      if (!ties.networks.has(probe_asn)) ties.networks.set(probe_asn, new Set([member.symptom]));
    }
  }
  const members = wholeOrPages(now, [...admitted], ties.failure);
  if (ties.stage === 'later') return trimmed(members, ties.onset);
  return withoutLoneRepeats(members, datedTogether(members));
}
