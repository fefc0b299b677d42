import { sql } from '../platform/assets.js';
import { groupBy, setOf } from '../platform/collections.js';
import { type Database, queryColumn } from '../platform/database/database.js';
import { sumUp } from './block-tally.js';
import { type Block, type BlockFilter, listBlocks } from './blocks.js';
import type { EventFacts } from './events-identity.js';
import { eventOf, jointIn } from './events-summary.js';

/** A block that was marked false. */
export interface Correction {
  /** Like `twitter.com on AS64496`. It stays valid when late data moves the block. */
  readonly block: string;
  readonly note: string;
}

export interface Marks {
  /** `confirmed`, `false`, `unsure`, or empty. */
  readonly mark: string;
  readonly mark_note: string;
  /** The blocks that it no longer names or counts. */
  readonly corrections?: readonly Correction[];
}

/** A row of the view `events`, less its false blocks. Times are ISO 8601. */
export interface Event extends EventFacts, Marks {
  /** It has not ended, and nobody has measured it in the last week of the data. */
  readonly is_unmeasured: boolean;
  /** When one of its blocks was last marked. */
  readonly marked_at?: string;
  /** When it was last marked as a whole, or its mark was taken back. */
  readonly reviewed_at?: string | null;
  /** As `kind`, but `suspected` for what only a reviewer has made `blocking`. */
  readonly detected_kind?: string;
}

type Blocks = readonly [Block, ...Block[]];

const isFalse = ({ mark }: Block): boolean => mark === 'false';

/** Some of an event's blocks. */
export interface Part {
  readonly event: Pick<Event, 'kind' | 'is_national' | 'mark' | 'mark_note' | 'reviewed_at'>;
  readonly blocks: Blocks;
  /** The whole event, if it is stored. */
  readonly stored?: EventFacts;
}

/** False blocks are left out, unless all are false. */
function countedOf({ blocks }: Part): Blocks {
  const [first, ...others] = blocks.filter((block) => !isFalse(block));
  return first ? [first, ...others] : blocks;
}

/** Summarises each part from its blocks. If all of them are false, so is the part. */
export async function describeParts(db: Database, parts: readonly Part[]): Promise<Event[]> {
  // A part that is all of its event has that event's observers and schedule, and its votes need not be read.
  const isWhole = (part: Part): boolean => part.stored?.n_blocks === countedOf(part).length;
  const partial = parts.filter((part) => !isWhole(part));
  const counted = new Map((await sumUp(db, partial.map(countedOf))).map((facts, index) => [partial[index], facts]));
  return parts.map((part) =>
    partOf(part, counted.get(part) ?? eventOf(countedOf(part), part.stored && jointIn(part.stored))),
  );
}

/** A quick summary, for filtering parts. Its observer count is that of one block, so do not display it. */
export const outlineOf = (part: Part): Event => partOf(part, eventOf(countedOf(part)));

function partOf({ event, blocks }: Part, facts: EventFacts): Event {
  const counted = countedOf({ event, blocks });
  const corrections = blocks.filter(isFalse).map(({ input, target, probe_asn, mark_note }) => ({
    block: `${input || target || 'the shutdown'} on AS${probe_asn}`,
    note: mark_note,
  }));
  return {
    ...facts,
    ...(event.kind === 'shutdown' && { is_national: event.is_national }),
    ...(!blocks.every(isFalse)
      ? { mark: event.mark, mark_note: event.mark_note, corrections }
      : { mark: 'false', mark_note: setOf(corrections.flatMap(({ note }) => note || [])).join('; ') }),
    reviewed_at: event.reviewed_at,
    detected_kind: blocks[0].detected_kind,
    is_unmeasured: facts.status === 'ongoing' && counted.every(({ status }) => status !== 'ongoing'),
    marked_at: setOf(blocks.flatMap(({ marked_at }) => marked_at ?? [])).at(-1),
  };
}

/** The blocks of these events that pass a filter. An event with no such block is left out. */
export async function readParts(db: Database, events: readonly Event[], filter: BlockFilter = {}): Promise<Part[]> {
  if (events.length === 0) return [];
  const blocks = await listBlocks(db, {
    ...filter,
    countries: setOf(events.map(({ probe_cc }) => probe_cc)),
    event_ids: events.map(({ event_id }) => event_id),
  });
  const ofEvent = groupBy(blocks, ({ event_id }) => event_id);
  return events.flatMap((event) => {
    const own = ofEvent.get(event.event_id);
    return own ? { event, blocks: own, stored: event } : [];
  });
}

/** Each of these events as its blocks that pass a filter describe it. */
export async function partsOf(db: Database, events: readonly Event[], filter: BlockFilter = {}): Promise<Event[]> {
  return describeParts(db, await readParts(db, events, filter));
}

/** Rows of the view `events`, of which those with a marked block are summed up again. */
export async function corrected(db: Database, events: readonly Event[]): Promise<Event[]> {
  if (events.length === 0) return [];
  const ids = new Set(await queryColumn(db, sql('queries/events_with_marked_blocks')));
  const marked = events.filter(({ event_id }) => ids.has(event_id));
  const parts = await partsOf(db, marked);
  return events.map((event) => parts.find(({ event_id }) => event_id === event.event_id) ?? event);
}
