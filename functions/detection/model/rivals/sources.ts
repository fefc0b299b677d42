import { sumBy } from 'es-toolkit';
import { DETECTION } from '../../../../rules/detection.js';
import { traitsOf } from '../../../../rules/symptoms.js';
import { groupBy } from '../../../platform/collections.js';
import { HOUR, MINUTE } from '../../../platform/time.js';
import { type Case, weigh } from '../cases.js';
import { isEstablished, type Series } from '../country.js';
import { failureGain } from '../likelihood.js';
import { failedVotesOf, firstFailureOf, noiseOf, type Sample, votesSince, without } from '../samples.js';
import { isClear, type Vote } from '../vote.js';
import type { Context, Rival } from './rival.js';

const { timerMinutes, contradictHours } = DETECTION.sources;

/** Whether a source that the network knew before these failures has got through since, or just before. */
function isContradicted(sample: Sample, now: number): boolean {
  const { place, series, symptom } = sample;
  const first = firstFailureOf(sample);
  return series.some((each) =>
    votesSince(each, Math.min(first, now - contradictHours * HOUR)).some(
      (vote) => isClear(vote.outcome, traitsOf(symptom).failure) && isEstablished(place.network, vote, first),
    ),
  );
}

/**
 * Sessions without an id may all be one probe's. That is assumed of an onset that they alone show, unless it has an
 * artefact. For anything less it is assumed only at first, or while others get through.
 */
function maySessionsCount({ kind }: Case, sample: Sample, votes: readonly Vote[], context: Context): boolean {
  const span = (votes.at(-1)?.time ?? 0) - (votes[0]?.time ?? 0);
  const isEnough = kind === 'standing' || context.isRelated || traitsOf(sample.symptom).isArtefact === true;
  // So many of them would have come close together by chance. If none did, they are on a timer.
  const closeByChance = (votes.length ** 2 * timerMinutes * MINUTE) / span;
  const isLong = span >= DETECTION.events.togetherHours * HOUR;
  return isEnough && sample.good === 0 && isLong && closeByChance < context.thresholds.source_cost;
}

/** Whether a session came too soon after another of its kind of device for one probe on a timer. */
function isTooSoon(vote: Vote, last: Vote | undefined): boolean {
  return (
    last?.source === vote.source && last.observer !== vote.observer && vote.time - last.time < timerMinutes * MINUTE
  );
}

/** If a crowd measured a site and nobody gets through now, no one broken probe explains where the others have gone. */
function hasCrowdGone({ series, onset, good, symptom }: Sample, [first]: readonly Vote[]): boolean {
  // One that was failing beside the crowd already has only outlasted it for the night.
  const isEarlier = ({ time, source }: Vote): boolean => time < onset && source === first?.source;
  if (series.some(({ votes }) => votes.findLast(isEarlier)?.outcome === symptom)) return false;
  const crowded = ({ votes }: Series): Vote[] =>
    votes.filter((vote, index) => vote.time < onset && vote.outcome === 'ok' && isTooSoon(vote, votes[index - 1]));
  return good === 0 && series.flatMap(crowded).length >= DETECTION.events.several;
}

/** The fewest sources that could have sent the failures of a case, as a name for the source of each. */
function sourcesOf(found: Case, context: Context): Map<Vote, string> {
  const names = new Map<Vote, string>();
  const apart = new Set<number>();
  const sessions: [vote: Vote, test: string][] = [];
  for (const sample of found.samples.filter(({ failures }) => failures.length > 0)) {
    const votes = failedVotesOf(sample).sort((a, b) => a.time - b.time);
    const [contradicted, first] = [isContradicted(sample, context.now), firstFailureOf(sample)];
    const countsSessions = maySessionsCount(found, sample, votes, context) || hasCrowdGone(sample, votes);
    // One session tests many websites, but each app has a session of its own.
    const test = sample.series.some(({ input }) => input !== '') ? '' : sample.place.site.target;
    for (const vote of votes) {
      const { source, observer, observer_kind } = vote;
      if (contradicted && !isEstablished(sample.place.network, vote, first)) names.set(vote, 'newcomers');
      else if (observer_kind === 'probe') names.set(vote, `probe ${source}`);
      else {
        if (countsSessions || observer_kind === 'measurement') apart.add(observer);
        else sessions.push([vote, `${source} ${test}`]);
        names.set(vote, `device ${source}`);
      }
    }
  }
  const latest = new Map<string, Vote>();
  for (const [vote, test] of sessions.sort(([a], [b]) => a.time - b.time))
    if (isTooSoon(vote, latest.get(test))) apart.add(vote.observer);
    else if (!apart.has(vote.observer)) latest.set(test, vote);
  for (const [vote, name] of names)
    if (apart.has(vote.observer) && name !== 'newcomers') names.set(vote, `session ${vote.observer}`);
  return names;
}

/** The loudest sources are broken or lying, at a cost for each, and what the others show must carry the case. */
export const fewSources: Rival = (found, context) => {
  const names = sourcesOf(found, context);
  // Where a site often fails for some, one more such source is to be expected.
  const cost = Math.min(context.thresholds.source_cost, -Math.log(noiseOf(found.members[0])));
  const failures = found.samples.flatMap((sample) =>
    sample.failures.flatMap(({ baseline, votes }) =>
      votes.map((vote) => ({ name: names.get(vote) ?? '', gain: failureGain(baseline, found.share) })),
    ),
  );
  const loudest = [...groupBy(failures, ({ name }) => name)]
    .map(([name, own]) => ({ name, gain: sumBy(own, ({ gain }) => gain) }))
    .sort((a, b) => b.gain - a.gain || (a.name < b.name ? -1 : 1))
    .slice(0, Math.max(1, Math.ceil(context.cost / cost) - 1))
    .map(({ name }) => name);
  const leads = loudest.map((_, index) => {
    const doubted = loudest.slice(0, index + 1);
    const samples = found.samples.map((sample) => without(sample, (vote) => doubted.includes(names.get(vote) ?? '')));
    return doubted.length * cost + Math.max(0, weigh({ ...found, samples }).evidence);
  });
  const lead = Math.min(...leads);
  const count = leads.indexOf(lead) + 1;
  const scope = loudest[0] === 'newcomers' ? 'newcomers' : count === 1 ? 'one source' : `${count} sources`;
  return { kind: 'suspected', scope, lead };
};
