import { DETECTION } from '../../rules/detection.js';
import { siteOf } from '../../rules/targets.js';
import type { EventDetectorEpisodesRow } from '../platform/rows/detection.js';
import { DAY, HOUR, type Seconds, startOfHour } from '../platform/time.js';
import { membersOf, notable } from './attribution.js';
import { greatest, groupBy, setOf } from './collections.js';
import { isOneTimer } from './independence.js';
import { signalsOf, type Trace } from './ooni-rows.js';
import { type Episode, type Scan, scan, standingFrom, votesOf } from './scan.js';
import { blockedOf, countObservers, onNetworksOf, shareOf, tallyOf, type Vote } from './vote.js';

export type EpisodeRow = Omit<EventDetectorEpisodesRow<Seconds>, 'row_version' | 'is_deleted'>;

export interface Series {
  readonly probe_cc: string;
  readonly scope: 'network' | 'country' | 'site' | 'refusal';
  readonly subject: string;
  readonly probe_asn: number;
  readonly votes: readonly Vote[];
}

export interface ScannedSeries extends Series, Scan {}

/** An episode as its own series shows it, before anything else has had the chance to explain it. */
export interface Candidate {
  readonly row: EpisodeRow;
  /** The hash of its country and site. */
  readonly family: number;
  /** The votes that an explanation must account for: the first days, or without an onset the last that matter. */
  readonly during: readonly Vote[];
  readonly before: readonly Vote[];
  readonly trace: Trace;
  readonly witnesses: Readonly<Record<'witness_before' | 'witness_during' | 'witness_after', Vote | undefined>>;
}

const { reportDays, explanations, bursts } = DETECTION;
const FEWEST_BLOCKED = Math.min(...bursts.map(({ blocked }) => blocked));
/** How many votes before an onset are kept for the explanations. */
const RECENT_VOTES = 400;

/** An observer that tries several hostnames of a site has still one vote an hour, which any block decides. */
function oneVoteEach(votes: readonly Vote[]): Vote[] {
  const sessions = groupBy(votes, (vote) => `${startOfHour(vote.time)}/${vote.observer}`);
  const kept = new Set([...sessions.values()].map((own) => own.find((vote) => vote.blocked) ?? own[0]));
  return votes.filter((vote) => kept.has(vote));
}

/** The series of one site in one country. A pool of one is left out, as it would repeat its member. */
function seriesOf(probe_cc: string, votes: readonly Vote[]): Series[] {
  const targets = groupBy(votes, (vote) => vote.target);
  const series = [...targets].flatMap(([subject, ofTarget]): Series[] => {
    const networks = [...groupBy(ofTarget, (vote) => vote.of.probe_asn)].map(([probe_asn, own]): Series => ({
      probe_cc,
      scope: 'network',
      subject,
      probe_asn,
      votes: own,
    }));
    if (networks.length === 1) return networks;
    return [...networks, { probe_cc, scope: 'country', subject, probe_asn: 0, votes: ofTarget }];
  });
  const [target = ''] = targets.keys();
  if (targets.size <= 1) return series;
  return [...series, { probe_cc, scope: 'site', subject: siteOf(target), probe_asn: 0, votes: oneVoteEach(votes) }];
}

/** Scans every series of one site in one country. */
export function scanSite(probe_cc: string, votes: readonly Vote[]): ScannedSeries[] {
  // A refusal by the server is neither a block nor a sign that there is none, so it has a series of its own.
  const unrefused = votes.filter(({ of }) => !of.isRefusal);
  const refusals =
    unrefused.length === votes.length
      ? []
      : groupBy(
          votes.filter(({ blocked, of }) => !blocked || of.isRefusal),
          ({ target }) => target,
        );
  return seriesOf(probe_cc, unrefused)
    .concat([...refusals].map(([subject, own]) => ({ probe_cc, scope: 'refusal', subject, probe_asn: 0, votes: own })))
    .filter((series) => tallyOf(series.votes).blocked >= FEWEST_BLOCKED)
    .map((series) => ({ ...series, ...scan(series.votes) }));
}

function kindOf({ isDeclared, before, end }: Episode, votes: readonly Vote[]): string {
  if (before) return isDeclared ? 'blocking' : 'unconfirmed';
  // A few early failures can pass for a standing block. It must hold up, and all the more if its end is to page.
  // Rows with no session each count as an observer, so one flood of them has the votes but not the hours.
  const { votesToEnd, hoursToEnd } = DETECTION.standing;
  const blocked = blockedOf(votes);
  const hours = new Set(blocked.map(({ time }) => startOfHour(time)));
  const isSubstantial = !end || (blocked.length >= votesToEnd && hours.size >= hoursToEnd);
  const isOfMany = !isOneTimer(onNetworksOf(votes, votes));
  return isDeclared && isSubstantial && isOfMany && standingFrom(votes) ? 'standing' : 'unconfirmed';
}

function candidateOf(series: ScannedSeries, episode: Episode, day: Seconds): Omit<Candidate, 'family'> {
  const { probe_cc, scope, subject, probe_asn, votes } = series;
  const { alarm, end, before = [] } = episode;
  const all = votesOf(series, episode);
  const members = scope === 'network' ? all : membersOf(all, before);
  const blocked = blockedOf(members);
  const kind = kindOf(episode, all);
  const isRefusal = scope === 'refusal';
  const baseline = onNetworksOf(members, before);
  const lastClear = baseline.findLast((vote) => !vote.blocked);
  const firstClear = end && votes[end.index];
  const lastSeen = greatest(blocked, (vote) => vote.time)?.time ?? alarm.at;
  const reviewed = episode.before
    ? { from: 0, to: alarm.at + explanations.holdHours * HOUR }
    : end
      ? { from: lastSeen - 2 * DAY, to: Infinity }
      : { from: 0, to: alarm.at + explanations.reviewHours * HOUR };
  return {
    row: {
      day,
      probe_cc,
      scope,
      subject,
      site: siteOf(subject),
      probe_asn,
      started_at: startOfHour(all[0]?.time ?? alarm.at),
      has_onset: episode.before !== undefined,
      kind: isRefusal && kind !== 'unconfirmed' ? 'server_refusal' : kind,
      last_clear_at: lastClear ? startOfHour(lastClear.time) : null,
      detected_at: alarm.at,
      last_seen_at: startOfHour(lastSeen),
      ended_at: firstClear ? Math.max(startOfHour(firstClear.time), startOfHour(lastSeen) + HOUR) : null,
      end_detected_at: end?.alarm.at ?? null,
      targets: setOf(blocked.map((vote) => vote.target)),
      asns: setOf(blocked.map((vote) => vote.of.probe_asn)),
      layers: notable(members, (vote) => vote.of.layer),
      mechanisms: notable(members, (vote) => vote.of.mechanism),
      n_observers: countObservers(blocked),
      share_before: shareOf(tallyOf(baseline)),
      share_during: shareOf(tallyOf(members)),
      evidence: alarm.sum,
      witness_before: '',
      witness_during: '',
      witness_after: '',
    },
    during:
      episode.isDeclared && !isRefusal
        ? all.filter((vote) => vote.time >= reviewed.from && vote.time < reviewed.to)
        : [],
    before: baseline.slice(-RECENT_VOTES),
    trace: {
      signals: signalsOf(members),
      onset: alarm,
      end: end?.alarm,
      votes: episode.before || end ? votes.filter((vote) => vote.time >= day) : [],
    },
    witnesses: episode.isDeclared
      ? { witness_before: lastClear, witness_during: blocked[0], witness_after: firstClear }
      : { witness_before: undefined, witness_during: undefined, witness_after: firstClear },
  };
}

/** What a day reports of a site: the episodes that are news, and with any end those that go on beside it. */
export function candidatesOf(scanned: readonly ScannedSeries[], day: Seconds, family: number): Candidate[] {
  const isRecent = (time = -Infinity): boolean => time > day + DAY - reportDays * DAY;
  const hasEnd = scanned.some(({ episodes }) => episodes.some(({ end }) => isRecent(end?.alarm.at)));
  return scanned.flatMap((series) =>
    series.episodes
      .filter(({ alarm, end, isDeclared }) =>
        end ? isRecent(end.alarm.at) : isDeclared && (hasEnd || isRecent(alarm.at)),
      )
      .map((episode) => ({ ...candidateOf(series, episode, day), family }))
      // Thin standing blocks are many, and costly to examine. After their day they are news only if they do not hold up.
      .filter(({ row }) => row.kind !== 'standing' || hasEnd || row.detected_at > day),
  );
}
