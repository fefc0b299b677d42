import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { greatest, groupBy, setOf } from '../../platform/collections.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { failuresOf, type Tally } from '../changepoints/baseline.js';
import { commonestSymptom, onsetBetween } from '../changepoints/dates.js';
import { evidenceOfPause } from '../changepoints/fall.js';
import { changepointOf } from '../changepoints/ooni-rows.js';
import { eventFor, eventOfBlock, type EventOfBlock } from '../events/assign.js';
import type { Suspect } from '../explanations/explain.js';
import { type Failure, isClear, type Vote } from '../votes/vote.js';
import { BLANK, type Block, isOpen, latestEnd, latestStart, releaseOf } from './block.js';
import type { CountryHour } from './country-hour.js';

const { dnsShare, layerShare } = DETECTION.dates;
const { stageDays, escalationHours } = DETECTION.events;

export interface Opening {
  readonly suspects: readonly Suspect[];
  readonly kind: EventKind;
  readonly failure: Failure;
  readonly evidence: number;
  /** If they were found as the sites on one. */
  readonly address?: string;
  /** Default: true. */
  readonly hasOnset?: boolean;
  /** Default: the one that they belong with. */
  readonly event?: EventOfBlock;
}

/** How some failures came about. A stray timeout names no layer. */
function methodOf(failures: readonly Vote[]): Pick<Block, 'symptom' | 'layers' | 'resolvers' | 'address'> {
  const symptom = commonestSymptom(failures);
  const own = failures.filter((vote) => vote.symptom === symptom);
  const lookups = failures.filter(({ layer }) => layer === 'dns');
  const isDns = lookups.length >= dnsShare * failures.length;
  const layers = [...groupBy(own, ({ layer }) => layer)].filter(([, votes]) => votes.length >= layerShare * own.length);
  return {
    symptom,
    layers: setOf(layers.map(([layer]) => layer)).filter(Boolean),
    resolvers: isDns ? setOf(lookups.map(({ resolver_asn }) => resolver_asn)) : [],
    address: isDns ? '' : (own.at(-1)?.address ?? ''),
  };
}

const firstFailure = ({ during }: Suspect): Seconds => during.find(({ failed }) => failed)?.vote.time ?? 0;
const lastGood = ({ before }: Suspect): Seconds | undefined => before.findLast(({ failed }) => !failed)?.vote.time;

/** The block that has ended on this series within days, and is now back. */
function recurring(now: CountryHour, suspect: Suspect, { kind, failure }: Opening): Block | undefined {
  // A block that was older than the data has no alert of its own, so its return is news.
  const isAlike = (other: string): boolean => other === kind || (kind === 'standing' && other === 'blocking');
  return now
    .blocksAt(suspect.series)
    .filter((block) => block.input === suspect.series.input && block.failure === failure && !isOpen(block))
    .find((block) => isAlike(block.kind) && firstFailure(suspect) - latestEnd(block) <= stageDays * DAY);
}

/** How far a block reaches once these failures are part of it. */
function widened({ layers, resolvers }: Block, failures: readonly Vote[]): Pick<Block, 'layers' | 'resolvers'> {
  const now = methodOf(failures);
  return {
    layers: setOf([...layers, ...now.layers]),
    resolvers: resolvers.length > 0 && now.resolvers.length > 0 ? setOf([...resolvers, ...now.resolvers]) : [],
  };
}

/** The intervals of a block that is back. A block of some observers only seems to pause whenever the others measure. */
function intervalsOf(now: CountryHour, block: Block, start: Seconds): Pick<Block, 'starts' | 'ends'> {
  const { starts, ends } = block;
  const votes = now.votesUnder(block);
  const tally = (isPause: boolean): Tally => {
    const own = votes.filter(({ time }) => (time >= latestEnd(block) && time < start) === isPause);
    const ok = own.filter((vote) => isClear(vote, block.failure)).length;
    return { ok, failed: own.filter(({ vote }) => vote === block.failure).length };
  };
  const hasPaused = evidenceOfPause(tally(false), tally(true)) >= DETECTION.fall.pauseEvidence;
  // A site that is seldom measured cannot show a pause by itself, but then it seldom shows anything else.
  const isThin = tally(true).failed === 0 && start - latestEnd(block) >= DETECTION.events.togetherHours * HOUR;
  return hasPaused || isThin ? { starts: [...starts, start], ends } : { starts, ends: ends.slice(0, -1) };
}

function reopen(now: CountryHour, block: Block, start: Seconds, failures: readonly Vote[]): void {
  now.update(block, {
    ...intervalsOf(now, block, start),
    ...widened(block, failures),
    symptom: commonestSymptom(failures),
    software_version: releaseOf(block.kind, failures),
    last_detected_at: now.until,
    end_detected_at: null,
  });
}

/** A new method that takes away what an older block had left is news of its own. */
export function isEscalation(now: CountryHour, suspect: Suspect): boolean {
  const since = firstFailure(suspect) - escalationHours * HOUR;
  return now.blocksAt(suspect.series).some((block) => isOpen(block) && latestStart(block) < since);
}

/** Failures beyond the reach of a young block on the same series are that block's. It says whether they were. */
function absorb(now: CountryHour, suspect: Suspect, { kind, failure }: Opening): boolean {
  const young = now
    .blocksAt(suspect.series)
    .find(
      (block) =>
        isOpen(block) && block.kind === kind && block.failure === failure && block.input === suspect.series.input,
    );
  if (!young || isEscalation(now, suspect)) return false;
  now.update(young, widened(young, failuresOf(suspect.during)));
  return true;
}

/** Opens a block on each suspect's series, or the one again that it has just had. */
export function openBlocks(now: CountryHour, opening: Opening): void {
  const { kind, failure, evidence, hasOnset = true } = opening;
  const suspects = [...groupBy(opening.suspects, ({ series }) => series).values()]
    .flatMap((own) => greatest(own, (suspect) => -firstFailure(suspect)) ?? [])
    .filter((suspect) => !absorb(now, suspect, opening));
  if (suspects.length === 0) return;
  const { probe_cc, threshold } = now.inputs;
  const ordered = suspects.toSorted((a, b) => firstFailure(a) - firstFailure(b));
  const first = Math.min(...ordered.map(firstFailure));
  const goodBefore = Math.max(
    0,
    ...ordered.flatMap(
      ({ before }) => before.findLast(({ failed, vote }) => !failed && vote.time < first)?.vote.time ?? 0,
    ),
  );
  const started_at = hasOnset ? onsetBetween(goodBefore, first) : startOfHour(first);
  const onset = {
    probe_cc,
    kind,
    places: ordered.map(({ series }) => series),
    started_at,
    last_good_at: goodBefore,
    address: opening.address,
    symptoms: ordered.map(({ during }) => commonestSymptom(failuresOf(during))),
  };
  const returned = ordered.map((suspect) => recurring(now, suspect, opening));
  const earlier = returned.find((block) => block?.kind === kind);
  // A new method is no part of the old block's event, but it is of the same method's on another site or network.
  const since = ordered.every((suspect) => isEscalation(now, suspect)) ? first - escalationHours * HOUR : 0;
  const others = hasOnset ? now.blocks.filter(({ event_started_at }) => event_started_at >= since) : [];
  const event = opening.event ?? (earlier ? eventOfBlock(earlier) : eventFor(onset, others));

  for (const [index, suspect] of ordered.entries()) {
    const { service, target, input, probe_asn } = suspect.series;
    const failures = failuresOf(suspect.during);
    const own = firstFailure(suspect);
    // A gap before its first failure is no reason to date it before the event.
    const floor = Math.min(startOfHour(own), opening.event?.event_started_at ?? started_at);
    const start = Math.max(floor, onsetBetween(hasOnset ? lastGood(suspect) : undefined, own));
    const block: Block = returned[index] ?? {
      ...BLANK,
      ...{ probe_cc, service, target, input, probe_asn, kind, failure, evidence, ...event, ...methodOf(failures) },
      block_id: digestOf([probe_cc, target, input, probe_asn, failure, start, failures[0]?.layer]),
      software_version: releaseOf(kind, failures),
      has_onset: hasOnset,
      starts: [start],
      ends: [],
      detected_at: now.until,
      last_detected_at: now.until,
    };
    if (returned[index]) reopen(now, block, start, failures);
    else now.add(block);
    if (!hasOnset) continue;
    const change = { block, direction: 1, until: now.until, evidence, threshold } as const;
    now.changepoints.push(changepointOf(change, failures[0], suspect.series.votes));
  }
}

/** Takes back the latest interval of a block, and with its only one the block. */
export function withdraw(now: CountryHour, block: Block): void {
  const { starts } = block;
  now.update(block, {
    end_detected_at: now.until,
    ...(starts.length > 1 ? { starts: starts.slice(0, -1) } : { is_withdrawn: true }),
  });
}
