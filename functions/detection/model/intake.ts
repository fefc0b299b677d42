import { DETECTION } from '../../../rules/detection.js';
import { providerOf } from '../../../rules/providers.js';
import { entryOf } from '../../platform/collections.js';
import { DAY, HOUR, MINUTE, type Seconds } from '../../platform/time.js';
import { type Block, isOpen, isSettled, isTotal, reaches } from './block.js';
import {
  type Country,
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

/** A fingerprint dates a failure from when it was added, unless the earlier hours have been judged with it too. */
function withVisibility({ judges }: Country, row: VoteRow): Vote {
  const [rules = 0, fingerprints = 0] = [judges.get(row.rules_id), judges.get(row.fingerprints_id)];
  return { ...row, visible_since: Math.max(rules, Math.min(fingerprints, row.visible_since)) };
}

/** Takes one vote into a country. It returns the vote's place if it is a failure that nothing explains yet. */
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
    if (!isOpen(block) || !reaches(isPeer ? { ...block, resolvers: [] } : block, row)) continue;
    if (block.software_version !== '' && block.software_version !== row.software_version) continue;
    follow(country, block, place, row);
    const isOfBlock = block.probe_asn === row.probe_asn && (outcome === 'ok' || failureOf(outcome) === block.failure);
    isExplained ||= isOfBlock && isExplainedBy(block, now);
  }
  if (isExplained) return undefined;
  network.recent.add(place);
  series.votes.push(failureOf(outcome) ? withVisibility(country, row) : row);
  return failureOf(outcome) && place;
}
