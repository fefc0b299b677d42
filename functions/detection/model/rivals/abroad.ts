// The rivals that look at other countries.
import { maxBy } from 'es-toolkit';
import sortedIndexBy from 'es-toolkit/compat/sortedIndexBy';
import { DETECTION } from '../../../../rules/detection.js';
import { traitsOf } from '../../../../rules/symptoms.js';
import { entryOf, groupBy, setOf } from '../../../platform/collections.js';
import { DAY, HOUR, type Seconds, startOfHour } from '../../../platform/time.js';
import { type Case, weigh } from '../cases.js';
import { binomial, mixture } from '../likelihood.js';
import { failedVotesOf, type Sample, votesOf, without } from '../samples.js';
import { isClear } from '../vote.js';
import type { Context, Counts, Rival, Seen } from './rival.js';

const { abroadDays, margin } = DETECTION.rivals;
const { shares, priors } = DETECTION.block;
const { unknownRate, runDays, priorVotes } = DETECTION.baseline;

const onsetAbroad = ({ onset }: Case, now: Seconds): Seconds => startOfHour(Math.max(onset, now - runDays * DAY));

/** No outage shows a censor's page, and several countries may ban a site on one day. */
function mayBeOutage({ kind, scope, members }: Case): boolean {
  return kind === 'blocking' && scope.failure === 'blocked' && !traitsOf(members[0].symptom).isArtefact;
}

/** A target whose votes abroad a case needs, and from when. */
export type Question = readonly [target: string, from: Seconds];

export function questionsOf(found: Case, now: Seconds): Question[] {
  const from = onsetAbroad(found, now) - abroadDays * DAY;
  return mayBeOutage(found) ? found.members.map(({ place }) => [place.site.target, from]) : [];
}

const none = (): Counts => ({ good: 0, failed: 0 });

function add(counts: Counts, good: number, failed: number): void {
  counts.good += good;
  counts.failed += failed;
}

function seenAbroad(found: Case, { place, symptom }: Sample, context: Context): Map<string, Seen> {
  const { abroad, abroadCounts, now, probe_cc: home } = context;
  const [onset, { target }] = [onsetAbroad(found, now), place.site];
  return entryOf(abroadCounts, `${onset} ${symptom} ${target}`, () => {
    const countries = new Map<string, Seen>();
    const rows = abroad.get(target) ?? [];
    const indexAt = (time: Seconds): number => sortedIndexBy<{ 0: Seconds }>(rows, [time], (row) => row[0]);
    for (const row of rows.slice(indexAt(onset - abroadDays * DAY), indexAt(now))) {
      const [hour, probe_cc, release, outcome, votes] = row;
      if (probe_cc === home) continue;
      // An outage looks the same from everywhere. Another country's block may not.
      const good = isClear(outcome, 'blocked') ? votes : 0;
      const failed = outcome === symptom || outcome === 'down' ? votes : 0;
      const seen = entryOf(countries, probe_cc, () => ({ before: none(), since: none(), releases: new Map() }));
      // The hours just before may be part of the same outage, which a thin series sees late.
      if (hour < onset - DETECTION.events.togetherHours * HOUR) add(seen.before, good, failed);
      if (hour >= onset)
        for (const counts of [seen.since, entryOf(seen.releases, release, none)]) add(counts, good, failed);
    }
    return countries;
  });
}

/** For each other country, the evidence that a case's targets have failed more there too since the onset. */
function risesAbroad(found: Case, context: Context, release?: string): number[] {
  const targets = [...groupBy(found.members, ({ place }) => place.site).values()];
  const seen = targets.flatMap(([member]) => [...seenAbroad(found, member, context)]);
  return [...groupBy(seen, ([probe_cc]) => probe_cc).values()].flatMap((own) => {
    const [before, since] = [none(), none()];
    for (const [, each] of own) {
      const { good, failed } = release === undefined ? each.since : (each.releases.get(release) ?? none());
      add(before, each.before.good, each.before.failed);
      add(since, good, failed);
    }
    const baseline = Math.max(unknownRate, before.failed / (before.good + before.failed + 1));
    const gain = Math.max(...shares.map((share) => binomial({ ...since, baseline }, share)));
    // A country that was not seen to reach the site may have blocked it long ago.
    return since.good + since.failed > 0
      ? Math.min(gain, before.good > 0 ? context.thresholds.abroad_cost : margin)
      : [];
  });
}

/** How often a member's target has failed lately in the median other country, which no censor there can move. */
export function noiseAbroad(found: Case, member: Sample, context: Context): number {
  const rates = [...(mayBeOutage(found) ? seenAbroad(found, member, context).values() : [])].map(
    ({ before, since }) =>
      (before.failed + since.failed) / (before.failed + since.failed + before.good + since.good + priorVotes),
  );
  return rates.sort((a, b) => a - b)[(rates.length - 1) >> 1] ?? 0;
}

/** The site is down for most of the world, or turns several unrelated countries away at once. */
export const world: Rival = (found, context) => {
  if (!mayBeOutage(found)) return undefined;
  const { evidence, prior } = mixture(risesAbroad(found, context), priors);
  const kind = prior > 1 / 2 ? 'site_down' : 'server_refusal';
  return { kind, scope: 'other countries', lead: context.cost + context.thresholds.abroad_cost - evidence };
};

/** The release that most failures come from. */
export function releaseOf({ members }: Case): string {
  const releases = groupBy(members.flatMap(failedVotesOf), ({ software_version }) => software_version);
  return maxBy(setOf(releases.keys()), (release) => releases.get(release)?.length ?? 0) ?? '';
}

/** One release of the probe fails, wherever it runs, and the others work. */
export const oneRelease: Rival = (found, context) => {
  const release = releaseOf(found);
  if (release === '' || !mayBeOutage(found)) return undefined;
  const samples = found.samples.map((sample) => {
    const good = votesOf(sample).filter(
      (vote) => vote.software_version === release && isClear(vote.outcome, 'blocked'),
    );
    return { ...without(sample, (vote) => vote.software_version !== release), good: good.length };
  });
  const atHome = weigh({ ...found, samples, share: shares[0] }).evidence;
  const abroad = mixture(risesAbroad(found, context, release), priors.slice(-1)).evidence;
  const lead = context.cost + context.thresholds.abroad_cost + margin + found.evidence - atHome - abroad;
  return { kind: 'probe_defect', scope: `release ${release}`, lead };
};
