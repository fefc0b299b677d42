import { DETECTION } from '../../../rules/detection.js';
import { DAY, type Seconds } from '../../platform/time.js';
import { type Block, isOpen, isSettled, reaches, shareOf } from './block.js';
import type { Country, Place, Series, Tally } from './country.js';
import { failureGain, goodGain } from './likelihood.js';
import { failureOf, type Outcome, type Vote } from './vote.js';

const { memory, priorVotes, leastRate, unknownRate, runDays, runVotes } = DETECTION.baseline;
const { stageDays, beforeDays } = DETECTION.events;

export function rateIn({ n, failed }: Tally, outcome: Outcome, prior: number): number {
  return ((failed?.[outcome] ?? 0) + priorVotes * prior) / (n + priorVotes);
}

/** The open blocks that speak of a series. */
export function blocksOver({ site, network }: Place, series: Series): Block[] {
  return site.blocks.filter(
    (block) => block.probe_asn === network.probe_asn && isOpen(block) && reaches(block, series),
  );
}

/** How often a vote of a series has this outcome when nothing new is going on. */
export function baselineOf(place: Place, series: Series, outcome: Outcome, now: Seconds): number {
  const ofNetwork = rateIn(place.network, outcome, unknownRate);
  const own = rateIn(series, outcome, Math.max(ofNetwork, rateIn(place.site, outcome, 0)));
  // A series that has been lucky still shares the losses of its network, though not those of one bad site there.
  let rate = Math.max(leastRate, Math.min(ofNetwork, unknownRate), own);
  for (const block of place.site.blocks.length > 0 ? blocksOver(place, series) : [])
    if (isSettled(block, now) && block.failure === failureOf(outcome) && !block.software_version)
      rate = Math.max(rate, shareOf(block));
  return Math.min(rate, DETECTION.block.shares[0]);
}

/** The CUSUM of a series at its latest vote: where its failures most likely began, and the evidence since. */
export function runOf(place: Place, series: Series, share: number, now: Seconds): { start: number; evidence: number } {
  const { votes } = series;
  const gains: Partial<Record<Outcome, number>> = { ok: goodGain(share), down: 0 };
  let [start, evidence] = [votes.length, 0];
  for (let index = votes.length - 1, sum = 0; index >= 0; index--) {
    const { outcome } = votes[index] as Vote;
    sum += gains[outcome] ??= failureGain(baselineOf(place, series, outcome, now), share);
    if (sum > evidence) [start, evidence] = [index, sum];
  }
  return { start, evidence };
}

function count(tally: Tally, { outcome }: Vote): void {
  tally.n++;
  if (outcome !== 'ok') (tally.failed ??= {})[outcome] = (tally.failed[outcome] ?? 0) + 1;
}

/** Halves old counts, so that a baseline follows a slow drift. */
function forget(tally: Tally, most: number): void {
  for (; tally.n >= most; tally.n >>= 1)
    for (const [outcome, failures] of Object.entries(tally.failed ?? {}))
      Object.assign(tally.failed ?? {}, { [outcome]: failures >> 1 });
}

/** Turns the first votes of a series into baseline. Those of a block or an outage say nothing of chance, and are dropped. */
export function retire(place: Place, series: Series, length: number): void {
  const blocks =
    place.site.blocks.length > 0 ? blocksOver(place, series).filter(({ kind }) => kind !== 'suspected') : [];
  const onset = Math.min(...blocks.map(({ starts }) => starts.at(-1) ?? 0));
  for (const vote of series.votes.splice(0, length))
    if (vote.time < onset) for (const tally of [series, place.site, place.network]) count(tally, vote);
  forget(series, memory);
}

/** How many of a series' votes become baseline at a midnight: all but the last day's and those of a run of failures. */
function countAged(place: Place, series: Series, midnight: Seconds): number {
  const { votes } = series;
  const before = (time: Seconds): number => votes.findLastIndex((vote) => vote.time < time) + 1;
  const old = before(midnight - DAY);
  if (old === 0 || votes.every(({ outcome }) => outcome === 'ok')) return old;
  // A site that is tested once a month needs its last votes, however old they are.
  const stale = Math.min(before(midnight - runDays * DAY), votes.length - priorVotes);
  const { start } = runOf(place, series, DETECTION.block.shares[2], midnight);
  return Math.min(old, Math.max(start, stale, votes.length - runVotes));
}

/** Begins a day that has votes: turns older ones into baseline, and forgets what can no longer matter. */
export function beginDay(country: Country, midnight: Seconds, votes: number): void {
  const aged = [...country.networks.values()]
    .flatMap(({ recent }) => [...recent])
    .flatMap((place) => place.series.map((series) => ({ place, series, length: countAged(place, series, midnight) })));
  for (const { place, series, length } of aged) if (length > 0) retire(place, series, length);
  const isForgotten = (each: Series): boolean => (each.votes.at(-1)?.time ?? each.last_good) < midnight - memory * DAY;
  for (const network of country.networks.values()) {
    forget(network, memory * priorVotes);
    // It is filled again in the order that a checkpoint gives, since the order of a sum can tip a tie.
    network.recent.clear();
    for (const [source, [, last]] of network.sources)
      if (last < midnight - beforeDays * DAY) network.sources.delete(source);
  }
  const isRecent = (block: Block): boolean =>
    isOpen(block) || (!block.is_withdrawn && (block.end_detected_at ?? 0) >= midnight - stageDays * DAY);
  const isYesterday = country.days.at(-1)?.[0] === midnight - DAY;
  for (const site of country.sites.values()) {
    forget(site, memory * priorVotes);
    [site.yesterday, site.today, site.bursts] = [isYesterday ? site.today : 0, 0, {}];
    if (site.blocks.length > 0) site.blocks = site.blocks.filter(isRecent);
    for (const [asn, place] of site.places)
      if (site.blocks.length === 0 && place.series.every(isForgotten)) site.places.delete(asn);
      else if (place.series.some(({ votes }) => votes.length > 0)) place.network.recent.add(place);
  }
  for (const [event_id, { last_failed }] of country.events)
    if (last_failed < midnight - beforeDays * DAY) country.events.delete(event_id);
  country.days = [...country.days.filter(([day]) => day >= midnight - beforeDays * DAY), [midnight, votes]];
}
