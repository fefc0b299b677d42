import { DETECTION } from '../../../rules/detection.js';
import { DAY, HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { blocksOver, retire } from './baseline.js';
import { type Block, type Decisions, type EventState, isOpen, isTotal, reaches, shareOf } from './block.js';
import { type Country, isEstablished, type Place, type Site } from './country.js';
import { goodGain } from './likelihood.js';
import { failureOf, isClear, type VoteRow } from './vote.js';

const { discount, shares } = DETECTION.block;
const { stageDays, togetherHours } = DETECTION.events;

/** A vote from another network tells whether the block was of the whole country, and whether that is over. */
function followElsewhere({ progress, failure }: Block, place: Place, { outcome }: VoteRow): void {
  if (progress.good_elsewhere === null) return;
  if (failureOf(outcome) === failure) progress.good_elsewhere = 0;
  else if (isClear(outcome, failure) && place.series.every((series) => blocksOver(place, series).length === 0))
    progress.good_elsewhere++;
}

/** Adds a vote on an open block's target to the CUSUM of its end. */
export function follow(country: Country, block: Block, place: Place, vote: VoteRow): void {
  if (block.probe_asn !== vote.probe_asn) return followElsewhere(block, place, vote);
  const { progress } = block;
  const share = shareOf(block);
  const isKnown = isEstablished(place.network, vote, vote.time);
  if (isClear(vote.outcome, block.failure)) {
    const isContradicted = vote.time - progress.last_failed_established < DETECTION.sources.contradictHours * HOUR;
    if (!isKnown && isContradicted) return;
    progress.fall += Math.max(0, goodGain(progress.baseline) - goodGain(share));
    if (progress.fall_votes++ === 0) progress.fall_start = vote.time;
  } else if (failureOf(vote.outcome) === block.failure) {
    // A failure with another symptom is no access, but neither does it undo the good votes before it.
    const against = vote.outcome === block.symptom ? Math.max(0, Math.log(share / progress.baseline)) : 0;
    // After a good vote in a total block, one failure is as likely chance as not, so it takes a second to move the end.
    const mayBeChance = progress.fall > 1 && isTotal(block);
    progress.fall = Math.max(mayBeChance ? Number.MIN_VALUE : 0, progress.fall - against);
    // An end is dated to the hour, and that of the first good votes may still hold failures.
    if (startOfHour(vote.time) === startOfHour(progress.fall_start)) progress.last_failed = vote.time;
    if (progress.fall > 0) return;
    progress.good += progress.fall_votes;
    Object.assign(progress, { failed: progress.failed + 1, fall: 0, fall_votes: 0, last_failed: vote.time });
    if (isKnown) progress.last_failed_established = vote.time;
    if (progress.good_elsewhere) progress.good_elsewhere = null;
    const event = country.events.get(block.event_id);
    if (event) event.last_failed = vote.time;
  }
}

/** Other networks speak for a standing block once its own has been silent for long, by the pace that it used to have. */
function evidenceElsewhere({ kind, starts: [start = 0], progress }: Block, cost: number, now: Seconds): number {
  const { failed, last_failed, good_elsewhere } = progress;
  const silence = Math.min(stageDays * DAY, Math.max(DAY, (cost * (last_failed - start)) / failed));
  return kind === 'standing' && now - last_failed > silence ? -goodGain(shares[2]) * (good_elsewhere ?? 0) : 0;
}

/** The one way in which a block ends. */
export function endBlock(
  { changed, changepoints }: Decisions,
  block: Block,
  end: { at: Seconds; now: Seconds; evidence: number; threshold: number },
): void {
  const { at: changed_at, now: declared_at, evidence, threshold } = end;
  Object.assign(block, { ends: [...block.ends, changed_at], end_detected_at: declared_at });
  changed.add(block);
  changepoints.push({ block, direction: -1, changed_at, declared_at, evidence, threshold });
}

/** Takes back a block that did not hold up, or that another hypothesis explains better. */
export function withdraw(country: Country, { changed }: Decisions, block: Block): void {
  block.is_withdrawn = true;
  changed.add(block);
  const event = country.events.get(block.event_id);
  if (event && --event.n_blocks === 0) country.events.delete(block.event_id);
}

/**
 * A block that was too weak to stand alone was named by chance if it ends while its event goes on, or if timeouts were
 * all that tied a further site to the event.
 */
function wasChance(event: EventState | undefined, site: Site, block: Block, cost: number): boolean {
  const { kind, starts, symptom, cause, progress } = block;
  const isWeak = starts.length === 1 && -Math.log(progress.baseline) * progress.failed < cost + discount;
  const { last_failed = 0, family = site.family } = event ?? {};
  const goesOn = last_failed > progress.fall_start + (family === site.family ? togetherHours * HOUR : 0);
  return isWeak && (kind === 'standing' || goesOn || (family !== site.family && symptom === 'timeout' && cause === ''));
}

function costOfEnd(endCost: number, { kind, progress: { failed, good } }: Block, event?: EventState): number {
  const cost = endCost + Math.log(failed + good);
  // Thousands of blocks stand and many of them leak, so each must give more.
  if (kind === 'standing') return cost + discount;
  // Once another block of its event has ended, and none has failed since, a good vote or two will do.
  return event && (event.last_ended ?? 0) > event.last_failed ? endCost - discount : cost;
}

/** Ends those of a site's blocks whose good votes have become too many to be luck. */
export function endBlocksOf(country: Country, decisions: Decisions, site: Site, now: Seconds): void {
  const { block_cost, end_cost } = decisions.thresholds;
  for (const block of site.blocks.filter(isOpen)) {
    const { fall, last_failed } = block.progress;
    const evidence = fall + evidenceElsewhere(block, block_cost, now);
    const event = country.events.get(block.event_id);
    const threshold = costOfEnd(end_cost, block, event);
    if (evidence < threshold) continue;
    const at = startOfHour(last_failed) + HOUR;
    // Its failures are accounted for, and must not be weighed again.
    const place = site.places.get(block.probe_asn);
    for (const series of place?.series.filter((each) => reaches(block, each)) ?? [])
      if (place) retire(place, series, series.votes.findLastIndex(({ time }) => time <= last_failed) + 1);
    if (wasChance(event, site, block, block_cost)) withdraw(country, decisions, block);
    else endBlock(decisions, block, { at, now, evidence, threshold });
    if (event && !block.is_withdrawn) event.last_ended = Math.max(event.last_ended ?? 0, at);
  }
}
