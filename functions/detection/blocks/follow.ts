import { DETECTION } from '../../../rules/detection.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { digestOf } from '../../platform/digest.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { endBetween } from '../changepoints/dates.js';
import { type Fall, findFall, isDeclared } from '../changepoints/fall.js';
import { changepointOf } from '../changepoints/ooni-rows.js';
import { eventOfBlock } from '../events/assign.js';
import { isClear, type Vote } from '../votes/vote.js';
import { type Block, isOpen, latestEnd, latestStart, reaches } from './block.js';
import type { CountryHour } from './country-hour.js';
import { sparedPages } from './members.js';
import { withdraw } from './open.js';

const { chanceFailures } = DETECTION.members;
const { reachVotes } = DETECTION.dates;

/** A resolver that has only failed since a block in DNS began never had access to lose. It is part of that block. */
function widen(now: CountryHour, block: Block): void {
  if (block.resolvers.length === 0) return;
  const open = now.blocksAt(block).filter(isOpen);
  const others = (now.seriesUnder(block)?.votes ?? []).filter(
    (vote) => vote.time >= latestStart(block) && !open.some((each) => reaches(each, vote)),
  );
  const reached = [...groupBy(others, ({ resolver_asn }) => resolver_asn)]
    .filter(([, votes]) => !votes.some((vote) => isClear(vote, block.failure)))
    .filter(([, votes]) => votes.filter(({ vote }) => vote === block.failure).length >= reachVotes);
  if (reached.length > 0) now.update(block, { resolvers: setOf([...block.resolvers, ...reached.map(([asn]) => asn)]) });
}

/** Good votes on pages that never failed are no end, if the pages that did still fail: the block is of those alone. */
function narrow(now: CountryHour, block: Block): boolean {
  if (block.input !== '' || block.resolvers.length > 0 || block.starts.length > 1) return false;
  const since = latestStart(block);
  if (sparedPages(now, block, block.failure, since) < reachVotes) return false;
  const failing = now
    .seriesAt(block)
    .filter(({ input }) => input !== '')
    .map(({ input }) => ({ input, votes: now.votesUnder({ ...block, input }) }))
    .filter(({ votes }) => votes.some(({ vote }) => vote === block.failure));
  // Only HTTP sees the page, and the scheme, which picks the port. Many pages that failed lower down are the host.
  const isOfPages = block.layers.includes('http') || failing.length === 1;
  if (!isOfPages || failing.some(({ votes }) => votes.at(-1)?.vote !== block.failure)) return false;
  for (const { input } of failing) now.add({ ...block, input, block_id: digestOf([block.block_id, input]) });
  if (failing.length > 0) withdraw(now, block);
  return failing.length > 0;
}

/** What some blocks' series have shown since a time. */
function votesSince(now: CountryHour, blocks: readonly Block[], time: Seconds): { good: number; failed: number } {
  const tally = { good: 0, failed: 0 };
  for (const block of blocks) {
    for (const vote of now.votesUnder(block).filter((each) => each.time > time)) {
      if (isClear(vote, block.failure)) tally.good++;
      else if (vote.vote === block.failure && vote.symptom === block.symptom) tally.failed++;
    }
  }
  return tally;
}

/** When some blocks beside one were lifted, by all their votes, unless it went on failing after that. */
function liftingOf(
  now: CountryHour,
  block: Block,
  beside: readonly Block[],
  own: Fall,
): { last: Seconds; first: Seconds } | undefined {
  const votes = beside.flatMap((other) => now.votesUnder(other)).sort((a, b) => a.time - b.time);
  const fall = findFall(votes, block);
  const [last, first] = [fall?.failures.at(-1)?.time, fall?.good[0]?.time];
  if (!fall || !isDeclared(fall) || last === undefined || first === undefined) return undefined;
  return own.failures.filter(({ time }) => time >= first).length > chanceFailures ? undefined : { last, first };
}

function onNetworkOf({ probe_asn }: Block, blocks: readonly Block[]): Block[] {
  return blocks.filter((other) => other.probe_asn === probe_asn);
}

function wasChance(now: CountryHour, block: Block, siblings: readonly Block[], { failures, good }: Fall): boolean {
  // An old block's failures may have left the window, and what it showed then stands.
  if (latestStart(block) < now.until - (DETECTION.windowDays - 1) * 24 * HOUR) return false;
  if (!block.has_onset && block.starts.length === 1 && siblings.every(({ has_onset }) => !has_onset)) {
    const all = votesSince(now, siblings, 0).failed + failures.length;
    if (all < DETECTION.standing.end.votes) return true;
  }
  if (failures.length > chanceFailures) return false;
  const freed = good[0]?.time ?? now.until;
  const elsewhere = votesSince(now, siblings.filter(isOpen), freed);
  const here = votesSince(now, onNetworkOf(block, siblings), freed);
  return here.failed > chanceFailures || (elsewhere.failed > chanceFailures && elsewhere.failed > elsewhere.good);
}

/** A site that is seldom measured takes its end from the others on its network, if they were freed and its own votes allow. */
function endOf(now: CountryHour, block: Block, siblings: readonly Block[], fall: Fall, good: Vote): Seconds {
  const lifting = liftingOf(now, block, onNetworkOf(block, siblings), fall);
  const before = lifting && fall.failures.findLast(({ time }) => time < lifting.first);
  if (lifting && before && good.time >= lifting.last) {
    return endBetween(Math.max(lifting.last, before.time), Math.min(lifting.first, good.time));
  }
  return endBetween(fall.failures.at(-1)?.time ?? Math.max(latestStart(block), good.time - HOUR), good.time);
}

/** Standing blocks of several sites that are freed together are one piece of news. */
function joinLifting(now: CountryHour, block: Block): void {
  const own = now.blocksOf(block.service).filter(({ event_id }) => event_id === block.event_id);
  if (block.kind !== 'standing' || own.some(isOpen)) return;
  const events = groupBy(
    now.blocks.filter(({ kind, event_id }) => kind === 'standing' && event_id !== block.event_id),
    ({ event_id }) => event_id,
  );
  const isTogether = (blocks: readonly Block[]): boolean =>
    Math.abs(Math.max(...blocks.map(latestEnd)) - latestEnd(block)) <= DETECTION.events.sameNetworkHours * HOUR;
  const [other] = [...events.values()].find(isTogether) ?? [];
  if (other) for (const each of own) now.update(each, eventOfBlock(other));
}

function close(now: CountryHour, block: Block, { evidence, threshold }: Fall, vote: Vote, end: Seconds): void {
  now.update(block, { ends: [...block.ends, end], end_detected_at: now.until });
  const votes = now.seriesUnder(block)?.votes ?? [];
  now.changepoints.push(changepointOf({ block, direction: -1, until: now.until, evidence, threshold }, vote, votes));
  joinLifting(now, block);
}

/** Brings an open block up to date with its own votes: how far it reaches, and whether it has ended. */
export function follow(now: CountryHour, block: Block): void {
  widen(now, block);
  if (narrow(now, block)) return;
  const fall = findFall(now.votesUnder(block), block);
  const [firstGood] = fall?.good ?? [];
  if (!fall || !firstGood || fall.evidence < DETECTION.fall.evidenceIfLifted) return;
  const around = block.kind === 'standing' ? now.blocksOf(block.service) : now.blocks;
  const siblings = around.filter((other) => other !== block && other.event_id === block.event_id);
  const ofService = siblings.filter(({ service }) => service === block.service);
  const groups = [ofService, onNetworkOf(block, siblings), siblings];
  if (!isDeclared(fall) && !groups.some((beside) => liftingOf(now, block, beside, fall))) return;
  if (wasChance(now, block, siblings, fall)) withdraw(now, block);
  else close(now, block, fall, firstGood, endOf(now, block, siblings, fall, firstGood));
}
