import { NO_CATEGORY } from '../../rules/categories.js';
import { isGoingOn } from '../../rules/event-kinds.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, fromIso } from '../platform/time.js';
import { type Event, type EventFilter, listEvents } from './events.js';
import { describeParts, outlineOf, type Part, readParts } from './events-parts.js';

/** The states by which a reader can choose events. */
export const EVENT_STATES: Readonly<Record<string, (event: Event) => boolean>> = {
  ongoing: ({ status }) => status === 'ongoing',
  active: isGoingOn,
  unmeasured: ({ is_unmeasured }) => is_unmeasured,
  ended: ({ status }) => status === 'ended',
  retracted: ({ status }) => status === 'retracted',
};

/** Events are read in batches of this size until enough have passed the filter. */
const BATCH = { least: 200, most: 5000 };

export interface ChosenEvent {
  readonly whole: Event;
  /** The state and dates of its blocks of the filter's sites, categories and networks. `narrowed` has the rest. */
  readonly part: Event;
  /** Those blocks, unless the filter selects whole events. */
  readonly source?: Part;
}

function isNarrowing({ targets = [], categories = [], asns = [] }: EventFilter): boolean {
  return targets.length + categories.length + asns.length > 0;
}

function passes({ whole, part: event }: ChosenEvent, filter: EventFilter): boolean {
  const { statuses = [], marks = [], from = ALL_TIME.from, to = ALL_TIME.to } = filter;
  // An event may end while a block that nobody measures stays open. That block does not count as ongoing.
  const holds = (name: string): boolean =>
    Boolean(EVENT_STATES[name]?.(event)) && !(whole.status === 'ended' && ['ongoing', 'active'].includes(name));
  return (
    (marks.length === 0 || marks.includes(event.mark)) &&
    (statuses.length === 0 || statuses.some(holds)) &&
    fromIso(event.started_at) < to &&
    (event.ended_at === null || fromIso(event.ended_at) > from)
  );
}

async function withParts(db: Database, events: readonly Event[], filter: EventFilter): Promise<ChosenEvent[]> {
  if (!isNarrowing(filter)) return events.map((whole) => ({ whole, part: whole }));
  const { targets, categories = [], asns } = filter;
  const parts = new Map(
    (await readParts(db, events, { targets, categories, asns })).map((each) => [each.blocks[0].event_id, each]),
  );
  return events.flatMap((whole): ChosenEvent | [] => {
    const hasNoBlocks = whole.status === 'retracted' || whole.n_blocks === 0;
    const names = whole.categories.length > 0 ? whole.categories : [NO_CATEGORY];
    const isWanted = categories.length === 0 || names.some((name) => categories.includes(name));
    const source = parts.get(whole.event_id);
    if (source) return { whole, part: outlineOf(source), source };
    return hasNoBlocks && isWanted ? { whole, part: whole } : [];
  });
}

/**
 * The part of a filter that the database can apply to whole events. A part may have another state or category than its event.
 */
function candidatesFor(filter: EventFilter): EventFilter {
  const { statuses = [], marks = [], categories = [] } = filter;
  const isOpen = statuses.length > 0 && !statuses.includes('ended') && !isNarrowing(filter);
  return {
    ...filter,
    statuses: isOpen ? ['ongoing', 'retracted'] : [],
    // An event is also false if all its blocks are, which the view does not know.
    marks: marks.includes('false') ? [] : marks,
    categories: categories.includes(NO_CATEGORY) ? [] : categories,
  };
}

/**
 * The events that a reader's filter selects, the latest onset first. With a site, category or network, the state and
 * the dates are those of that part: a site that works again is not listed as blocked because its event goes on.
 */
export async function chooseEvents(db: Database, filter: EventFilter): Promise<ChosenEvent[]> {
  const { offset = 0, limit = Infinity } = filter;
  const size = Math.min(BATCH.most, Math.max(BATCH.least, offset + limit));
  const chosen: ChosenEvent[] = [];
  for (let read = 0; chosen.length < offset + limit; read += size) {
    const events = await listEvents(db, { ...candidatesFor(filter), limit: size, offset: read });
    chosen.push(...(await withParts(db, events, filter)).filter((each) => passes(each, filter)));
    if (events.length < size) break;
  }
  return chosen.slice(offset, offset + limit);
}

/** The parts in full. That reads their votes, so ask only for those that are shown. */
export async function narrowed(db: Database, chosen: readonly ChosenEvent[]): Promise<Event[]> {
  const parts = await describeParts(
    db,
    chosen.flatMap(({ source }) => source ?? []),
  );
  const byId = new Map(parts.map((part) => [part.event_id, part]));
  return chosen.map(({ whole }) => byId.get(whole.event_id) ?? whole);
}
