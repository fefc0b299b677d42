import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { traitsOf } from '../../../rules/symptoms.js';
import { entryOf, setOf } from '../../platform/collections.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, type Seconds, startOfHour } from '../../platform/time.js';
import { blocksOver } from './baseline.js';
import {
  type Block,
  type Decisions,
  type EventState,
  isCensorship,
  isOpen,
  isSettled,
  newBlock,
  newProgress,
  shareOf,
} from './block.js';
import { type Country, hasWorked, type Series } from './country.js';
import { endBlock, withdraw } from './ends.js';
import { accompanied, continued, isNew, isOnTop, newEventId, type Onset } from './events.js';
import type { Verdict } from './judge.js';
import { releaseOf } from './rivals/abroad.js';
import { countFailed, failedVotesOf, firstFailureOf, type Sample } from './samples.js';

const { stageDays } = DETECTION.events;

/** One verdict, while it is being applied. */
interface Ruling {
  readonly country: Country;
  readonly decisions: Decisions;
  readonly verdict: Verdict & { readonly kind: EventKind };
  readonly now: Seconds;
}

/** The one way in which a block, or a further interval of one, begins. */
export function openBlock(
  { changed, changepoints }: Decisions,
  block: Block,
  start: { at: Seconds; now: Seconds; threshold: number },
): void {
  const { at: changed_at, now: declared_at, threshold } = start;
  Object.assign(block, { starts: [...block.starts, changed_at], last_detected_at: declared_at, end_detected_at: null });
  changed.add(block);
  changepoints.push({ block, direction: 1, changed_at, declared_at, evidence: block.evidence, threshold });
}

const layersOf = (sample: Sample): string[] =>
  setOf(failedVotesOf(sample).flatMap(({ layer, outcome }) => (layer && outcome === sample.symptom ? layer : [])));

function resolversOf({ symptom, failures }: Sample): number[] {
  return traitsOf(symptom).isDns ? setOf(failures.map(({ series }) => series.resolver_asn)) : [];
}

/** A block that is seen in a further layer, or through a further resolver, is still one block. */
function widen({ decisions, verdict, now }: Ruling, block: Block, sample: Sample): void {
  const { layers, resolvers, cause } = block;
  const added = resolversOf(sample);
  block.layers = setOf([...layers, ...layersOf(sample)]);
  block.resolvers = resolvers.length > 0 && added.length > 0 ? setOf([...resolvers, ...added]) : [];
  block.cause ||= verdict.found.scope.cause ?? '';
  if (block.layers.length !== layers.length) block.last_detected_at = now;
  if (block.layers.length !== layers.length || block.resolvers.length !== resolvers.length || block.cause !== cause)
    decisions.changed.add(block);
}

/** A seldom measured site takes the onset of the others, as far as its own votes allow. */
function onsetOf({ verdict: { found, kind } }: Ruling, sample: Sample): Onset {
  const mayBeEarlier = found.kind === 'blocking' && sample.good === 0;
  return {
    kind,
    cause: found.scope.cause ?? '',
    input: found.scope.input,
    started_at: startOfHour(mayBeEarlier ? found.onset : firstFailureOf(sample)),
  };
}

/** Whether a verdict takes the place of an open block of another kind, page or cause. */
function overrules({ decisions, verdict, now }: Ruling, block: Block): boolean {
  if (isSettled(block, now) || (block.starts.length > 1 && isCensorship(block))) return false;
  if (verdict.kind === 'blocking' || !isCensorship(block)) return verdict.kind !== 'suspected';
  // A block that was declared is taken back only if a rival is clearly better. Weather is so once most observers get through.
  const isPartial = verdict.scopes[0]?.scope !== 'weather' || shareOf(block) < 1 / 2;
  const isClearlyBetter = verdict.margin < -decisions.thresholds.source_cost;
  return isClearlyBetter && isPartial && block.symptom === verdict.found.members[0].symptom;
}

/** Whether a block is what a verdict would declare. */
function isSame({ kind, found }: Verdict, block: Block): boolean {
  const isOfKind = block.kind === kind || (kind === 'standing' && block.kind === 'blocking');
  return isOfKind && block.input === (found.scope.input ?? '');
}

/** Makes room for a member's block, and says whether it needs one. */
function makeRoom(ruling: Ruling, sample: Sample, vacated: string[]): boolean {
  const { country, decisions, verdict, now } = ruling;
  const { place, failures, symptom } = sample;
  const over = new Set(failures.flatMap(({ series }) => blocksOver(place, series)));
  const open = place.site.blocks.filter(
    (block) =>
      isOpen(block) && block.probe_asn === place.network.probe_asn && block.failure === traitsOf(symptom).failure,
  );
  // A new method on top of a settled block is a block of its own, and so is a rise once the block is a week old.
  const liesBeneath = (block: Block): boolean =>
    verdict.kind === 'blocking' &&
    isSettled(block, firstFailureOf(sample)) &&
    (block.symptom !== symptom || now - block.last_detected_at > stageDays * DAY);
  const same = open.find((block) => isSame(verdict, block) && !liesBeneath(block));
  const others = open.filter((block) => block !== same && over.has(block));
  if (!others.every((block) => overrules(ruling, block) || liesBeneath(block))) return false;
  const { started_at } = onsetOf(ruling, sample);
  for (const block of others.filter((each) => overrules(ruling, each))) {
    if ((block.starts.at(-1) ?? 0) < started_at - DAY || block.starts.length > 1) {
      const at = Math.max(started_at, block.starts.at(-1) ?? 0);
      endBlock(decisions, block, { at, now, evidence: verdict.found.evidence, threshold: verdict.cost });
      continue;
    }
    withdraw(country, decisions, block);
    // An event that was announced and did not hold up keeps its id to itself, to be retracted under.
    const passesOn = !country.events.has(block.event_id) && (!isCensorship(block) || isCensorship(verdict));
    vacated.push(passesOn ? block.event_id : '');
  }
  if (!same) return true;
  widen(ruling, same, sample);
  const event = country.events.get(same.event_id);
  if (event) event.cause ||= same.cause;
  return false;
}

function stateOf(country: Country, event_id: string, onset: Onset, n_blocks: number): EventState {
  const { kind, cause, started_at } = onset;
  const times = { started_at, renewed_at: started_at, last_failed: started_at };
  const event = { event_id, kind, cause, ...times, is_new: isNew(country, onset), methods: [], n_blocks };
  return entryOf(country.events, event_id, () => event);
}

function addBlock({ country, verdict, now }: Ruling, sample: Sample, event: EventState, started_at: Seconds): Block {
  const [{ place, symptom }, { found }, { event_id, kind, cause, is_new }] = [sample, verdict, event];
  const [{ probe_cc }, { target }, { probe_asn }] = [country, place.site, place.network];
  const where = { probe_cc, target, input: found.scope.input ?? '', probe_asn };
  const how = { failure: traitsOf(symptom).failure, symptom, layers: layersOf(sample), resolvers: resolversOf(sample) };
  const ofEvent = { event_id, event_started_at: event.started_at, kind, cause, is_new };
  const block_id = digestOf([...Object.values(where), symptom, event_id, kind, started_at]);
  const software_version = kind === 'probe_defect' ? releaseOf(found) : '';
  const has_onset = found.kind === 'blocking' && sample.borrowed === undefined;
  const block = newBlock({ block_id, ...where, ...how, ...ofEvent, software_version, has_onset }, now);
  event.n_blocks++;
  event.family ??= place.site.family;
  place.site.blocks = [...place.site.blocks, block];
  return block;
}

/** Opens a member's block, or a further interval of the one that it had within the last days. */
function declare(ruling: Ruling, sample: Sample, event: EventState): void {
  const { decisions, verdict, now } = ruling;
  const { place, failures, good } = sample;
  const { probe_asn } = place.network;
  const { started_at } = onsetOf(ruling, sample);
  const ended = place.site.blocks.findLast(
    (block) =>
      block.probe_asn === probe_asn &&
      block.event_id === event.event_id &&
      block.input === (verdict.found.scope.input ?? '') &&
      !isOpen(block) &&
      !block.is_withdrawn &&
      block.kind !== 'standing' &&
      block.failure === verdict.found.scope.failure,
  );
  const block = ended ?? addBlock(ruling, sample, event, started_at);
  const last_failed = failedVotesOf(sample).reduce((last, { time }) => Math.max(last, time), 0);
  const worksElsewhere = [...place.site.places.values()].some((other) => other !== place && hasWorked(other));
  if (ended) widen(ruling, ended, sample);
  Object.assign(block, { evidence: Math.round(verdict.found.evidence), scopes: verdict.scopes });
  block.progress = {
    ...newProgress(block.progress.failed + countFailed(sample), last_failed),
    good: block.progress.good + good,
    baseline: Math.min(...failures.map(({ baseline }) => baseline)),
    good_elsewhere: worksElsewhere ? null : 0,
  };
  openBlock(decisions, block, { at: Math.max(started_at, block.ends.at(-1) ?? 0), now, threshold: verdict.cost });
  if (!event.methods.some(([asn, symptom]) => asn === probe_asn && symptom === sample.symptom))
    event.methods = [...event.methods, [probe_asn, sample.symptom]];
  if (ended) event.renewed_at = Math.max(event.renewed_at, started_at);
  event.last_failed = Math.max(event.last_failed, last_failed);
}

/** Records a verdict: each of its members that no better one has taken gets a block, in the event that it belongs to. */
export function applyVerdict(ruling: Ruling, taken: Set<Series>): void {
  const { country, verdict } = ruling;
  const members = verdict.found.members.filter(({ failures }) => failures.every(({ series }) => !taken.has(series)));
  for (const { failures } of members) for (const { series } of failures) taken.add(series);
  const vacated: string[] = [];
  const unblocked = members.filter((member) => makeRoom(ruling, member, vacated));
  if (unblocked.length === 0) return;
  const eventOfService = (member: Sample): EventState | undefined => {
    if (verdict.kind === 'blocking' && isOnTop(member)) return undefined;
    const block = continued(country, member, onsetOf(ruling, member));
    return block && stateOf(country, block.event_id, { ...block, started_at: block.starts[0] ?? 0 }, 1);
  };
  // The sites of an onset go together. Those that merely stand each keep to their own event.
  let shared =
    verdict.kind === 'standing'
      ? undefined
      : members.map(eventOfService).find((event) => event && (!event.cause || verdict.found.scope.cause));
  for (const member of unblocked.sort((a, b) => firstFailureOf(a) - firstFailureOf(b))) {
    const onset = onsetOf(ruling, member);
    let event = eventOfService(member);
    if (!event) {
      const { site, network } = member.place;
      const names = [site.target, network.probe_asn, member.symptom, verdict.kind, vacated.length && ruling.now];
      const event_id = vacated.find(Boolean) ?? newEventId(country.probe_cc, onset.started_at, ...names);
      const hosted = accompanied(country, member, onset);
      event = (hosted?.cause ? hosted : (shared ?? hosted)) ?? stateOf(country, event_id, onset, 0);
      if (event.cause === onset.cause) shared = event;
      if (event.kind === 'standing') event.renewed_at = Math.max(event.renewed_at, onset.started_at);
    }
    declare(ruling, member, event);
  }
}
