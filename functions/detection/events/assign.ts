import { DETECTION } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, HOUR, type Seconds, toIso } from '../../platform/time.js';
import { type Block, latestEnd, latestStart } from '../blocks/block.js';

// A block joins an event when it is declared, so later blocks never change which event an earlier one is in.

const { togetherHours, sameNetworkHours, stageDays } = DETECTION.events;

export type EventOfBlock = Pick<Block, 'event_id' | 'event_started_at'>;

export interface Onset {
  readonly probe_cc: string;
  readonly kind: EventKind;
  readonly places: readonly Pick<Block, 'service' | 'target' | 'probe_asn'>[];
  readonly started_at: Seconds;
  /** The onset lies somewhere after this. */
  readonly last_good_at: Seconds;
  /** If it is the onset of all the sites on one. */
  readonly address?: string;
  readonly symptoms?: readonly string[];
}

export function eventOfBlock({ event_id, event_started_at }: EventOfBlock): EventOfBlock {
  return { event_id, event_started_at };
}

export function newEvent({ probe_cc, kind, places: [first], started_at }: Onset): EventOfBlock {
  const date = toIso(started_at).slice(0, 10).replaceAll('-', '');
  const name = digestOf([kind, first?.target, first?.probe_asn, started_at]).slice(0, 10);
  return { event_id: `${probe_cc}-${date}-${name}`, event_started_at: started_at };
}

/** The same service or address again: a further network, or a return. */
function continues(block: Block<string>, { places, started_at, address }: Onset): boolean {
  const isSame = address === block.address || places.some(({ service }) => service === block.service);
  return isSame && started_at - block.last_detected_at <= stageDays * DAY;
}

/** Another service at the same time. It is measured from the event's onset or return, so that a steady trickle makes no chain. */
function accompanies(block: Block<string>, { places, started_at, last_good_at, symptoms }: Onset): boolean {
  const earliest = Math.max(last_good_at, started_at - DAY);
  const onset =
    block.starts.length > 1 && symptoms?.includes(block.symptom) ? latestStart(block) : block.event_started_at;
  const gap = Math.max(0, earliest - onset, onset - started_at);
  const hours = places.some(({ probe_asn }) => probe_asn === block.probe_asn) ? sameNetworkHours : togetherHours;
  return gap <= hours * HOUR && started_at <= latestEnd(block) + togetherHours * HOUR;
}

/** The earliest event that some new blocks look like one decision with, or else a new one. */
export function eventFor(onset: Onset, blocks: readonly Block<string>[]): EventOfBlock {
  const alike = blocks
    .filter(({ kind, has_onset }) => kind === onset.kind && has_onset)
    .sort((a, b) => a.event_started_at - b.event_started_at || (a.event_id < b.event_id ? -1 : 1));
  const found = alike.find((block) => continues(block, onset)) ?? alike.find((block) => accompanies(block, onset));
  return found ? eventOfBlock(found) : newEvent(onset);
}
