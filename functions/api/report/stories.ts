import { sumBy } from 'es-toolkit';
import { serviceOf } from '../../../rules/services.js';
import { compare, groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { Block } from '../../queries/blocks.js';
import { type Event, listEvents } from '../../queries/events.js';
import { type EventContext, withContext } from '../../queries/events-context.js';
import { describeParts } from '../../queries/events-parts.js';
import { isWellKnown } from '../../queries/events-subjects.js';

/** An event, described only by those of its blocks that fall in the report's period. */
export type ReportedEvent = Event & EventContext;

/** Events that affect the same sites, which the report presents as one finding. */
export interface Story {
  /** The most severe of the events. */
  readonly event: ReportedEvent;
  /** The other events, such as an older blocking method or a return after weeks, the earliest first. */
  readonly stages: ReportedEvent[];
  readonly blocks: [Block, ...Block[]];
}

/** In the ranking, a block of an app or a well-known site counts as this many ordinary blocks. */
const WELL_KNOWN_WEIGHT = 5;

/** National shutdowns come first, and blocks that were already in place when first measured come last. */
function rankOf({ kind, is_national, is_new }: Event): number {
  if (kind === 'shutdown' && is_national) return 0;
  return kind === 'standing' && !is_new ? 2 : 1;
}

/**
 * The weighted number of blocked pairs of site and network. A shutdown has no site, and counts as several well-known
 * ones.
 */
function reachOf(blocks: readonly Block[]): number {
  const places = groupBy(
    blocks.filter(({ is_inferred }) => !is_inferred),
    ({ site, probe_asn }) => `${site} ${probe_asn}`,
  );
  return sumBy([...places.values()], ([{ site }]) =>
    site === '' ? WELL_KNOWN_WEIGHT * WELL_KNOWN_WEIGHT : isWellKnown(site) ? WELL_KNOWN_WEIGHT : 1,
  );
}

/** Whether most of an event's services are those of another. */
function isStageOf(main: Event, { sites }: Event): boolean {
  const services = new Set(main.sites.map(serviceOf));
  return 2 * sites.filter((site) => services.has(serviceOf(site))).length > sites.length;
}

/** Groups a country's blocks into stories, the most severe first. `owners` has the name of each network. */
export async function readStories(
  db: Database,
  blocks: readonly Block[],
  owners: ReadonlyMap<number, string>,
): Promise<Story[]> {
  if (blocks.length === 0) return [];
  const blocksByEvent = groupBy(blocks, ({ event_id }) => event_id);
  const known = new Map(
    (await listEvents(db, { event_ids: [...blocksByEvent.keys()] })).map((each) => [each.event_id, each]),
  );
  const parts = [...blocksByEvent].map(([id, own]) => ({
    event: known.get(id) ?? { kind: own[0].kind, is_national: false, mark: '', mark_note: '' },
    blocks: own,
    stored: known.get(id),
  }));
  const ranked = (await withContext(db, await describeParts(db, parts)))
    .flatMap((event) => {
      const own = blocksByEvent.get(event.event_id);
      const named = event.asns.flatMap((asn): ReportedEvent['network_names'] =>
        owners.get(asn) ? [[asn, String(owners.get(asn))]] : [],
      );
      return own
        ? { event: { ...event, network_names: [...named, ...event.network_names] }, own, reach: reachOf(own) }
        : [];
    })
    .sort((a, b) => rankOf(a.event) - rankOf(b.event) || b.reach - a.reach || b.event.n_own - a.event.n_own);
  const stories: Story[] = [];
  for (const { event, own } of ranked) {
    const story = stories.find((each) => isStageOf(each.event, event));
    if (story) {
      story.stages.push(event);
      for (const block of own) story.blocks.push(block);
    } else stories.push({ event, stages: [], blocks: [...own] });
  }
  for (const { stages } of stories) stages.sort((a, b) => compare(a.started_at, b.started_at));
  return stories;
}
