import { sumBy } from 'es-toolkit';
import { serviceOf } from '../../../rules/services.js';
import { compare, groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import type { Block } from '../../queries/blocks.js';
import { type Event, listEvents } from '../../queries/events.js';
import { type EventContext, withContext } from '../../queries/events-context.js';
import { describeParts } from '../../queries/events-parts.js';
import { isWellKnown } from '../../queries/events-subjects.js';

/** An event as its blocks in the period describe it. */
export type Told = Event & EventContext;

/** One decision. */
export interface Story {
  /** The gravest of its events. */
  readonly event: Told;
  /** The others of the same sites, such as an older method or a return after weeks, the earliest first. */
  readonly stages: Told[];
  readonly blocks: [Block, ...Block[]];
}

/** A block of an app or a well-known site counts for so many others. */
const FAME = 5;

/** A country that falls silent; then what is new in the data; then what was always so. */
function rankOf({ kind, is_national, is_new }: Event): number {
  if (kind === 'shutdown' && is_national) return 0;
  return kind === 'standing' && !is_new ? 2 : 1;
}

/** How many sites it took from how many networks. A silent network has lost all the well-known ones. */
function reachOf(blocks: readonly Block[]): number {
  const places = groupBy(
    blocks.filter(({ is_inferred }) => !is_inferred),
    ({ site, probe_asn }) => `${site} ${probe_asn}`,
  );
  return sumBy([...places.values()], ([{ site }]) => (site === '' ? FAME * FAME : isWellKnown(site) ? FAME : 1));
}

/** Whether most of an event's services are those of another. */
function isStageOf(graver: Event, { sites }: Event): boolean {
  const services = new Set(graver.sites.map(serviceOf));
  return 2 * sites.filter((site) => services.has(serviceOf(site))).length > sites.length;
}

/** The decisions behind some blocks of a country, the gravest first. `owners` names its networks. */
export async function readStories(
  db: Database,
  blocks: readonly Block[],
  owners: ReadonlyMap<number, string>,
): Promise<Story[]> {
  if (blocks.length === 0) return [];
  const ofEvent = groupBy(blocks, ({ event_id }) => event_id);
  const known = new Map(
    (await listEvents(db, { event_ids: [...ofEvent.keys()] })).map((each) => [each.event_id, each]),
  );
  const parts = [...ofEvent].map(([id, own]) => ({
    event: known.get(id) ?? { kind: own[0].kind, is_national: false, mark: '', mark_note: '' },
    blocks: own,
    stored: known.get(id),
  }));
  const ranked = (await withContext(db, await describeParts(db, parts)))
    .flatMap((event) => {
      const own = ofEvent.get(event.event_id);
      const named = event.asns.flatMap((asn): Told['network_names'] =>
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
