// The context that other events, other sites and reference data give to an event. It is read when the event is shown,
// since it can change while the event does not.
import { DETECTION } from '../../rules/detection.js';
import { siteSql } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import { groupBy, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { DAY, fromIso } from '../platform/time.js';
import type { EventFacts } from './events-identity.js';

const SAME_DAYS = 3 * DAY;
const MOST_RELATED = 50;

export interface RelatedEvent extends Pick<EventFacts, 'event_id' | 'probe_cc' | 'started_at' | 'mechanisms'> {
  /** `abroad` began in another country in the same days. `older` and `newer` are other methods on the same networks. */
  readonly relation: 'abroad' | 'older' | 'newer';
  /** Those that the two share. */
  readonly sites: string[];
}

export interface EventContext {
  readonly related: RelatedEvent[];
  /** Sites at its address or provider that went on working. */
  readonly spared_sites: string[];
  /** The owners of its networks and of its provider, as far as they are known. */
  readonly network_names: [asn: number, name: string][];
}

const providersOf = ({ hosts }: EventFacts): number[] =>
  hosts.filter((cause) => cause.startsWith('AS')).map((cause) => Number(cause.slice(2)));

export async function readNetworkNames(db: Database, asns: readonly number[]): Promise<Map<number, string>> {
  if (asns.length === 0) return new Map();
  const rows = await db.query<{ key: string; name: string }>(sql('queries/network_owners'), { asns });
  return new Map(rows.map(({ key, name }) => [Number(key), name]));
}

async function readSpared(db: Database, event: EventFacts): Promise<string[]> {
  const { event_id, probe_cc, asns, hosts, sites } = event;
  if (hosts.length === 0) return [];
  const from = fromIso(event.started_at);
  const [found] = await db.query<{ sites: string[] }>(sql('queries/spared_sites', { site: siteSql() }), {
    ...{ event_id, probe_cc, asns, hosts, from },
    to: from + DETECTION.events.stageDays * DAY,
  });
  return found?.sites.filter((site) => !sites.includes(site)) ?? [];
}

export async function withContext<Event extends EventFacts>(
  db: Database,
  events: readonly Event[],
): Promise<(Event & EventContext)[]> {
  if (events.length === 0) return [];
  const asnsOf = (event: Event): number[] => [...event.asns, ...providersOf(event)];
  const [related, names] = await Promise.all([
    db.query<RelatedEvent & { id: string }>(sql('queries/related_events'), {
      event_ids: events.map(({ event_id }) => event_id),
      same_days: SAME_DAYS,
    }),
    readNetworkNames(db, setOf(events.flatMap(asnsOf))),
  ]);
  const relatedTo = groupBy(related, ({ id }) => id);
  const described: (Event & EventContext)[] = [];
  for (const event of events) {
    // The event may be a part of the stored one, with fewer sites.
    const own = new Set(event.sites);
    described.push({
      ...event,
      related: (relatedTo.get(event.event_id) ?? [])
        .map(({ id, sites, ...other }) => ({ ...other, sites: sites.filter((site) => own.has(site)) }))
        .filter(({ sites }) => sites.length > 0)
        .slice(0, MOST_RELATED),
      spared_sites: await readSpared(db, event),
      network_names: asnsOf(event).flatMap((asn) => (names.get(asn) ? [[asn, String(names.get(asn))]] : [])),
    });
  }
  return described;
}

/** The same for one event. */
export async function oneWithContext<Event extends EventFacts>(
  db: Database,
  event: Event,
): Promise<Event & EventContext> {
  const [described] = await withContext(db, [event]);
  return described as Event & EventContext; // There is one for each.
}
