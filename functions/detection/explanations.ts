import { DETECTION } from '../../rules/detection.js';
import { DAY, HOUR, type Seconds, startOfHour } from '../platform/time.js';
import type { Candidate } from './candidates.js';
import { entryOf, greatest, groupBy, setOf, sumOf } from './collections.js';
import { loudestShare } from './independence.js';
import { selectiveEvidence } from './selectivity.js';
import { evidenceFor, USUAL_NOISE } from './statistics.js';
import {
  blockedOf,
  count,
  countObservers,
  onNetworksOf,
  shareOf,
  type Tally,
  tallyAt,
  tallyOf,
  type Vote,
} from './vote.js';

const { reviewHours, holdHours, selectiveEvidence: SELECTIVE } = DETECTION.explanations;

/** How far before an onset other countries are looked at, to tell those that were failing already. */
export const LOOK_BACK = 3 * DAY;

export interface HourTally extends Tally {
  readonly hour: Seconds;
  readonly probe_cc: string;
}

/** What lies around a candidate. */
export interface Surroundings {
  /** Its targets, in every country. Without an onset, only in `hoursAround` its votes. */
  readonly elsewhere: readonly (HourTally & { readonly software_version: string })[];
  /** Other sites, on its networks. A target is known by a hash. */
  readonly panel: readonly (Tally & { readonly hour: Seconds; readonly probe_asn: number; readonly target: number })[];
}

/** A candidate as it stood at the end of one hour. */
interface Case extends Surroundings {
  readonly probe_cc: string;
  readonly hasOnset: boolean;
  readonly before: readonly Vote[];
  readonly during: readonly Vote[];
  /** Of the votes that are blocked, on the networks that have any. */
  readonly share: number;
  readonly from: Seconds;
  readonly to: Seconds;
  /** The rows of other countries in and next to the hours in which it was blocked. A chance failure can make `from` early. */
  readonly meanwhile: Surroundings['elsewhere'];
}

/** A doubt holds an alert back. A finding also withdraws one that went out. */
type Strength = 'doubt' | 'finding' | undefined;

function total(tallies: readonly Tally[]): Tally {
  return { ok: sumOf(tallies, ({ ok }) => ok), blocked: sumOf(tallies, ({ blocked }) => blocked) };
}

/** The evidence that others fail as these do, and not as a working site does. */
function failsAlike(tally: Tally, share: number): number {
  return evidenceFor(tally, Math.min(0.75, Math.max(0.15, share)), USUAL_NOISE);
}

/** The failures began with new rules or fingerprints, under which the site has not been seen to work. */
function ruleChange({ before, during, share }: Case): Strength {
  const blocked = blockedOf(during);
  const isByFingerprint = blocked.filter(({ of }) => of.mechanism.includes('blockpage')).length * 2 > blocked.length;
  const judgeOf = ({ of }: Vote): string => (isByFingerprint ? of.rules + of.fingerprints_snapshot : of.rules);
  const judges = new Set(blocked.map(judgeOf));
  const affected = onNetworksOf(during, before);
  const alike = affected.filter((vote) => judges.has(judgeOf(vote)));
  return alike.length < affected.length && failsAlike(tallyOf(alike), share) > -4 ? 'finding' : undefined;
}

/** The failures are those of one release, and the others work. */
function defectiveRelease({ before, during, elsewhere, meanwhile, to }: Case): Strength {
  const releases = groupBy(onNetworksOf(during, during), (vote) => vote.of.software_version);
  const [release, own] = greatest(releases, ([, votes]) => tallyOf(votes).blocked) ?? [];
  if (!release || !own) return undefined;
  const share = shareOf(tallyOf(own));
  const others = [...releases].flatMap(([name, votes]) => (name === release ? [] : votes));
  const blockedOthers = countObservers(blockedOf(others));
  const here = failsAlike({ blocked: blockedOthers, ok: countObservers(others) - blockedOthers }, share);
  if (here >= 9) return undefined;
  if (here <= -6 && share >= 0.6) return 'finding';

  const same = failsAlike(total(meanwhile.filter((row) => row.software_version === release)), share);
  const different = failsAlike(total(meanwhile.filter((row) => row.software_version !== release)), share);
  if (same >= 2 && different < 0) return same >= 6 && different <= -4 ? 'finding' : 'doubt';
  if (here >= 4) return undefined;
  if (here <= -3 && share >= 0.6) return 'doubt';

  // A new release is trusted once it has been seen to load the site, anywhere.
  const worked =
    tallyOf(before.filter((vote) => vote.of.software_version === release)).ok +
    total(elsewhere.filter((row) => row.software_version === release && row.hour < to)).ok;
  return worked < 3 && before.length > 0 ? 'doubt' : undefined;
}

/** Whether an outage of the site, in part of the time, is all that makes one device's failures look like many. */
function leansOnOutage(during: readonly Vote[], abroad: readonly HourTally[]): boolean {
  const hours = groupBy(abroad, ({ hour }) => hour);
  const isOutage = (hour: Seconds): boolean => {
    const rows = [-HOUR, 0, HOUR].flatMap((shift) => hours.get(hour + shift) ?? []);
    const failing = new Set(rows.filter(({ blocked }) => blocked > 0).map(({ probe_cc }) => probe_cc));
    return failing.size >= 2 && shareOf(total(rows)) >= 0.6;
  };
  const blocked = blockedOf(during);
  const outage = new Set(setOf(blocked.map(({ time }) => startOfHour(time))).filter(isOutage));
  const rest = blocked.filter(({ time }) => !outage.has(startOfHour(time)));
  return blocked.length - rest.length >= 2 && (rest.length < 3 || loudestShare(rest) >= 0.8);
}

/** Other countries began to fail at the same time. */
function siteDown({ probe_cc, hasOnset, during, elsewhere, meanwhile, share, from, to }: Case): Strength {
  // The hours just before may be part of the same outage, which a thin series sees late.
  const earlier = elsewhere.filter((row) => row.probe_cc !== probe_cc && row.hour < from - 12 * HOUR);
  const pasts = [...groupBy(earlier, (row) => row.probe_cc)];
  const hadFailed = new Set(pasts.filter(([, rows]) => shareOf(total(rows)) >= 0.5).map(([country]) => country));
  const abroad = meanwhile.filter((row) => !hasOnset || !hadFailed.has(row.probe_cc));
  const verdicts = [...groupBy(abroad, (row) => row.probe_cc).values()].map((rows) =>
    Math.max(-3, Math.min(3, failsAlike(total(rows), share))),
  );
  const failing = verdicts.filter((evidence) => evidence > 0).length;
  const evidence = sumOf(verdicts, (each) => each);
  if (!hasOnset) return failing >= 2 && failing === verdicts.length && evidence >= 5 ? 'finding' : undefined;
  // Neighbours may block a site on the same day. It is down only if next to nobody reaches it.
  const working = verdicts.filter((each) => each <= -3).length;
  if (evidence > 0 && failing * 2 >= verdicts.length && working * 5 <= failing)
    return failing >= 2 && evidence >= 5 ? 'finding' : 'doubt';
  if (leansOnOutage(during, abroad)) return 'doubt';
  // Where the site is measured abroad every few hours, that word is worth waiting for.
  const isMeasuredAbroad = earlier.length >= LOOK_BACK / (4 * HOUR);
  return isMeasuredAbroad && evidence > -1 && to - from < 4 * HOUR ? 'doubt' : undefined;
}

/** The share blocked of each other site, on the networks and in the hours in which this one was. */
function otherSitesAlongside(during: readonly Vote[], panel: Surroundings['panel']): number[] {
  const cells = new Map<number, Map<Seconds, Tally>>();
  for (const { of, time, blocked } of during) {
    count(
      tallyAt(
        entryOf(cells, of.probe_asn, () => new Map()),
        startOfHour(time),
      ),
      blocked,
    );
  }
  const sites = new Map<number, Tally>();
  for (const { probe_asn, hour, target, ok, blocked } of panel) {
    const cell = cells.get(probe_asn)?.get(hour);
    if (!cell?.blocked) continue;
    const site = tallyAt(sites, target);
    site.ok += ok * shareOf(cell);
    site.blocked += blocked * shareOf(cell);
  }
  return [...sites.values()].map(shareOf);
}

/** Other sites fail as often on the same networks. */
function networkFault({ hasOnset, during, panel, share, from, to }: Case): Strength {
  const rows = panel.filter(({ hour }) => hour >= from && hour < to);
  if (rows.length === 0) return undefined;
  const blocked = blockedOf(during);
  const hours = new Set(blocked.map((vote) => startOfHour(vote.time))).size;
  const mayBeOneDevice = loudestShare(blocked) >= 0.8 && blocked.length < 3 * hours;
  const sites = otherSitesAlongside(during, rows);
  if (mayBeOneDevice && sites.length >= 3 && sites.every((other) => other >= share / 2)) return 'doubt';
  // Probes that are cut off fail on everything. If that is a shutdown, their silence shows it.
  if (
    sites.length >= 5 &&
    sites.every((other) => other >= 0.5) &&
    sumOf(sites, (other) => other) >= 0.75 * sites.length
  )
    return 'finding';
  const evidence = selectiveEvidence(during, rows);
  if (evidence >= (hasOnset ? SELECTIVE : SELECTIVE / 2)) return undefined;
  return evidence < 0 ? 'finding' : 'doubt';
}

const EXPLANATIONS = {
  rule_change: ruleChange,
  probe_defect: defectiveRelease,
  site_down: siteDown,
  network_fault: networkFault,
};

/** The hours with a blocked vote, and their neighbours. */
export function hoursAround(votes: readonly Vote[]): Set<Seconds> {
  const hours = new Set<Seconds>();
  for (const { time } of blockedOf(votes)) for (const shift of [-HOUR, 0, HOUR]) hours.add(startOfHour(time) + shift);
  return hours;
}

/** The kind that best explains a candidate at the end of an hour, if any does. */
function explain(
  { row, before, during: all }: Candidate,
  surroundings: Surroundings,
  to: Seconds,
): { kind: string; strength: Strength } | undefined {
  const during = all.filter((vote) => vote.time < to);
  const from = startOfHour(during[0]?.time ?? to);
  const share = shareOf(tallyOf(onNetworksOf(during, during)));
  // Once it has ended here, later hours elsewhere say nothing of it.
  const until = Math.min(to, startOfHour(during.at(-1)?.time ?? to) + (row.ended_at === null ? DAY : HOUR));
  const hours = hoursAround(during);
  // What worked abroad in the first hour may have done so before the onset.
  const early = ((during[0]?.time ?? from) - from) / HOUR;
  const meanwhile = surroundings.elsewhere
    .filter(({ probe_cc, hour }) => probe_cc !== row.probe_cc && hour >= from && hour < until && hours.has(hour))
    .map((each) =>
      each.hour > from ? each : { ...each, ok: Math.max(0, each.ok - early * (each.ok + each.blocked)) },
    );
  const facts = {
    ...surroundings,
    meanwhile,
    probe_cc: row.probe_cc,
    hasOnset: row.has_onset,
    before,
    during,
    share,
    from,
    to: until,
  };
  let doubt: string | undefined;
  for (const [kind, test] of Object.entries(EXPLANATIONS)) {
    const strength = test(facts);
    if (strength === 'finding') return { kind, strength };
    if (strength) doubt ??= kind;
  }
  return doubt ? { kind: doubt, strength: 'doubt' } : undefined;
}

export function mayBeExplained({ row: { kind } }: Candidate): boolean {
  return kind !== 'unconfirmed' && kind !== 'server_refusal';
}

/** The kind of a candidate, and the first hour with which it is that. Only hours up to the end of its day count. */
export function judge(candidate: Candidate, surroundings: Surroundings): { kind: string; detected_at: Seconds } {
  const { kind, detected_at, has_onset, day } = candidate.row;
  const lastHour = Math.min(day + DAY, detected_at + holdHours * HOUR);
  if (!has_onset) return { kind: explain(candidate, surroundings, day + DAY)?.kind ?? kind, detected_at };

  const voteHours = candidate.during.map((vote) => startOfHour(vote.time) + HOUR);
  const hours = setOf([detected_at, ...voteHours]).filter((hour) => hour >= detected_at && hour <= lastHour);
  let explained = kind;
  let next = 0;
  for (const hour of hours) {
    if (hour < next) continue;
    // Each look is a chance to be wrong, so they thin out: hourly at first, and later by a quarter of the time gone.
    next = hour + (hour - detected_at) / 4;
    const explanation = explain(candidate, surroundings, hour);
    if (explanation) {
      explained = explanation.kind;
      continue;
    }
    const review = explain(candidate, surroundings, Math.min(day + DAY, hour + reviewHours * HOUR));
    return { kind: review?.strength === 'finding' ? review.kind : kind, detected_at: hour };
  }
  return { kind: explained, detected_at };
}
