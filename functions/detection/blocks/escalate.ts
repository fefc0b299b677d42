import { DETECTION } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import {
  logLikelihood,
  type Reading,
  readingsOf,
  shareOf,
  type Tally,
  total,
  withoutCutOff,
} from '../changepoints/baseline.js';
import { fromOnset } from '../changepoints/dates.js';
import { isIndependent } from '../changepoints/independence.js';
import { inOrder } from '../changepoints/pools.js';
import { findRise } from '../changepoints/rise.js';
import { explainByNetwork, explainEach, isTooEarly, type Suspect } from '../explanations/explain.js';
import { sparesOtherReleases } from '../explanations/probe-defect.js';
import { isClear, type Series } from '../votes/vote.js';
import { isOpen, latestEnd, latestStart, reaches } from './block.js';
import type { CountryHour } from './country-hour.js';
import { inquiryOf } from './declare.js';
import { openBlocks } from './open.js';

/**
 * The access that the open blocks of a series have left, and the failures in any other layer. Only the votes since
 * a block last began or ended there are its past, so a block that was total, or mixed from the start, gives no evidence.
 */
function readingsOfRemainder(now: CountryHour, series: Series): Reading[] {
  const blocks = now.blocksAt(series).filter(({ failure }) => failure === 'blocked');
  const open = blocks.filter(isOpen);
  if (open.length === 0 || open.some(({ kind, input }) => !CENSORSHIP_KINDS.includes(kind) || input !== series.input))
    return [];
  const since = Math.max(...blocks.map((block) => (isOpen(block) ? latestStart(block) : latestEnd(block))));
  return readingsOf(series, 'blocked', (vote) => {
    const over = vote.time >= since ? open.filter((block) => reaches(block, vote)) : [];
    return over.length === 0 || over.some(({ layers }) => layers.includes(vote.layer));
  });
}

/** Those of one service's series on which a new method has taken what a partial block had left. */
function suspectsAmong(now: CountryHour, series: readonly Series[]): Suspect[] {
  const readings = inOrder(withoutCutOff(series.flatMap((each) => readingsOfRemainder(now, each))));
  if (!readings.some(({ failed, vote }) => failed && vote.time >= now.until - HOUR)) return [];
  // What is explained otherwise leaves no record here, so it must not count once the explanations no longer see it.
  const rise = findRise(
    readings.filter(({ vote }) => vote.time >= now.until - DETECTION.explanations.caseHours * HOUR),
  );
  if (rise.evidence < now.inputs.threshold || !isIndependent(rise, readings, now.until)) return [];
  return [...groupBy(fromOnset(rise.readings), (reading) => reading.series)].flatMap(([own, since]) => {
    const first = since.find(({ failed }) => failed);
    if (!first) return [];
    const before = readings.filter((each) => each.series === own && each.vote.time < first.vote.time);
    return { series: own, before, during: since.slice(since.indexOf(first)) };
  });
}

/** The evidence that more of all its votes fail than did. A method that only takes another's place takes no access. */
function lossOfAccess({ series, before, during }: Suspect): number {
  const [from, onset] = [before[0]?.vote.time ?? Infinity, during[0]?.vote.time ?? Infinity];
  const tallyBetween = (start: Seconds, end: Seconds): Tally => {
    const votes = series.votes.filter(({ time }) => time >= start && time < end);
    const ok = votes.filter((vote) => isClear(vote, 'blocked')).length;
    return { ok, failed: votes.filter(({ vote }) => vote === 'blocked').length };
  };
  const [past, since] = [tallyBetween(from, onset), tallyBetween(Math.max(from, onset), Infinity)];
  const { priorVotes } = DETECTION.rise;
  const fit = (tally: Tally): number =>
    logLikelihood(tally, shareOf(total([tally, { ok: priorVotes, failed: priorVotes }])));
  return shareOf(since) > shareOf(past) ? fit(past) + fit(since) - fit(total([past, since])) : 0;
}

/** Declares the methods that are added to blocks which let some observers through, for the services of these series. */
export async function escalate(now: CountryHour, voted: readonly Series[]): Promise<void> {
  const failing = voted.filter(({ votes }) => votes.at(-1)?.vote === 'blocked');
  for (const service of new Set(failing.map((series) => series.service))) {
    const suspects = suspectsAmong(now, now.seriesOf(service));
    const during = inOrder(suspects.flatMap((suspect) => suspect.during));
    if (sumOf(suspects, lossOfAccess) < DETECTION.rise.lossOfAccess || sparesOtherReleases(during)) continue;
    const inquiry = inquiryOf(now, suspects, 'blocked');
    if ((await explainEach(inquiry)).size > 0 || isTooEarly(inquiry) || (await explainByNetwork(inquiry)).size > 0)
      continue;
    const { evidence } = findRise(during);
    openBlocks(now, { suspects, kind: 'blocking', failure: 'blocked', evidence });
  }
}
