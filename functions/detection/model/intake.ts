import { DETECTION } from '../../../rules/detection.js';
import { providerOf } from '../../../rules/providers.js';
import { entryOf } from '../../platform/collections.js';
import { DAY, HOUR, MINUTE, type Seconds } from '../../platform/time.js';
import { type Block, isOpen, isSettled, isTotal, reaches } from './block.js';
import {
  type Country,
  hasWorked,
  isEstablished,
  type Network,
  networkIn,
  type Place,
  placeOf,
  type Site,
  siteIn,
} from './country.js';
import { follow } from './ends.js';
import { wasHome, withGoodVote } from './homes.js';
import type { Failed } from './scopes.js';
import { failureOf, isClear, type Vote, type VoteRow } from './vote.js';

const { priorVotes } = DETECTION.baseline;

/** A burst counts as its first vote, once an hour. Probes that the network knows by their id are never part of one. */
function isInBurst(site: Site, network: Network, vote: Vote): boolean {
  const { time, observer } = vote;
  if (vote.observer_kind === 'probe' && isEstablished(network, vote, time)) return false;
  const key = vote.outcome === 'ok' ? 'good' : 'bad';
  const [first, last, leader] = site.bursts[key] ?? [0, 0, 0];
  const gap = Math.min(DETECTION.sources.burstMinutes * MINUTE, DAY / Math.max(1, site.yesterday) / priorVotes);
  const follows = time - last < gap && time - first < HOUR;
  site.bursts[key] = follows ? [first, time, leader] : [time, time, observer];
  return follows && observer !== leader;
}

/** A settled block that takes all leaves no room for another on top of it. */
function isExplainedBy(block: Block, now: Seconds): boolean {
  return isSettled(block, now) && (block.software_version !== '' || isTotal(block));
}

/**
 * Where a site is known to stand blocked, a place that has never worked can show no onset, and can only add a network to
 * that event. Large censors give thousands of these failures a day, so they are weighed together on the next.
 */
function canWait(place: Place, now: Seconds): boolean {
  const stands = (block: Block): boolean =>
    block.kind === 'standing' && block.input === '' && isOpen(block) && isSettled(block, now);
  return place.site.blocks.some(stands) && !hasWorked(place);
}

/** The failures of the last day with votes that may have waited. */
export function waitingIn({ sites, days }: Country, midnight: Seconds): Failed {
  const [since = midnight] = days.at(-1) ?? [];
  const failed: Failed = new Map();
  for (const { places, blocks } of sites.values())
    for (const place of blocks.length > 0 ? places.values() : [])
      for (const { input, votes } of canWait(place, midnight) ? place.series : [])
        for (const { time, outcome, layer } of votes)
          if (time >= since && failureOf(outcome)) entryOf(failed, place, () => []).push({ input, outcome, layer });
  return failed;
}

/** A fingerprint dates a failure from when it was added, unless the earlier hours have been judged with it too. */
function keptOf({ judges }: Country, row: VoteRow): Vote {
  const { time, outcome, observer, observer_kind, source, software_version, layer } = row;
  const seen = (id: number): Seconds => judges.get(id) ?? 0;
  const visible_since = failureOf(outcome)
    ? Math.max(seen(row.rules_id), Math.min(seen(row.fingerprints_id), row.visible_since))
    : row.visible_since;
  return { time, outcome, observer, observer_kind, source, software_version, layer, visible_since };
}

/** Takes one vote into a country. It returns the vote's place if it is a failure that is to be weighed in this hour. */
export function takeVote(country: Country, vote: VoteRow, now: Seconds): Place | undefined {
  const [site, network] = [siteIn(country, vote.target), networkIn(country, vote.probe_asn)];
  const hasMoved = vote.is_dead_end && wasHome(site.homes, vote.address, vote.time);
  const row: VoteRow = hasMoved ? { ...vote, outcome: 'down' } : vote;
  const { time, outcome, input, resolver_asn } = row;
  country.first_vote ||= time;
  entryOf(network.sources, row.source, (): [Seconds, Seconds] => [time, time])[1] = time;
  for (const id of [row.rules_id, row.fingerprints_id]) entryOf(country.judges, id, () => time);
  if (outcome !== 'down' && isInBurst(site, network, row)) return undefined;
  site.today++;
  if (isClear(outcome, 'blocked') && row.address !== '') site.homes = withGoodVote(site.homes, row.address, time);
  if (row.address !== site.address && row.address !== '' && row.layer !== 'dns')
    [site.address, site.provider] = [row.address, providerOf(row)];

  const place = placeOf(site, network);
  let series = place.series.find((each) => each.resolver_asn === resolver_asn && each.input === input);
  if (!series) place.series.push((series = { n: 0, failed: undefined, input, resolver_asn, last_good: 0, votes: [] }));
  if (isClear(outcome, 'blocked')) series.last_good = time;
  let isExplained = false;
  for (const block of site.blocks) {
    // Another network's own resolver stands for those of the block.
    const isPeer = block.probe_asn !== row.probe_asn && resolver_asn === row.probe_asn;
    if (!isOpen(block) || !reaches(isPeer ? { input: block.input, resolvers: [] } : block, row)) continue;
    if (block.software_version !== '' && block.software_version !== row.software_version) continue;
    follow(country, block, place, row);
    const isOfBlock = block.probe_asn === row.probe_asn && (outcome === 'ok' || failureOf(outcome) === block.failure);
    isExplained ||= isOfBlock && isExplainedBy(block, now);
  }
  if (isExplained) return undefined;
  network.recent.add(place);
  series.votes.push(keptOf(country, row));
  return failureOf(outcome) && !canWait(place, now) ? place : undefined;
}
