import { serviceOf } from '../../rules/services.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import type { Subscriber } from '../queries/events-alerts.js';
import { namesFor } from '../queries/events-filter.js';
import { type Event, partsOf } from '../queries/events-parts.js';

/**
 * One view of the events, tracked separately in the alert log. A watch on a service sees only that service's blocks, so
 * its alerts begin and end with those, whatever the rest of the event does.
 */
export interface Watch {
  /** Empty for the watch on whole events, whose alerts are logged even if there is no destination. */
  readonly name: string;
  readonly destinations: readonly Subscriber[];
  readonly filter: Pick<Subscriber, 'countries' | 'categories' | 'targets'>;
  /** Whether to announce all standing blocks, and not only newly seen ones. The end of one is always announced. */
  readonly standing: boolean;
  readonly suspected: boolean;
  /** Whether it waits for a reviewer's confirmation. */
  readonly reviewed: boolean;
}

const wantsWholeEvents = ({ categories, targets, standing, suspected, reviewed }: Subscriber): boolean =>
  categories.length + targets.length === 0 && !standing && !suspected && !reviewed;

/** The watch on whole events comes first. */
export function watchesOf(destinations: readonly Subscriber[]): Watch[] {
  const own = destinations
    .filter((each) => !wantsWholeEvents(each))
    .flatMap((destination) => {
      const { name, countries, categories, targets, standing, suspected, reviewed } = destination;
      const services = setOf(targets.map((target) => (target.includes('/') ? target : serviceOf(target))));
      return (services.length > 0 ? services : ['']).map((service) => ({
        name: `${name} ${service}`.trim(),
        destinations: [destination],
        filter: { countries, categories, targets: service ? [service] : [] },
        standing,
        suspected,
        reviewed,
      }));
    });
  const filter = { countries: [], categories: [], targets: [] };
  return [
    {
      name: '',
      destinations: destinations.filter(wantsWholeEvents),
      filter,
      standing: false,
      suspected: false,
      reviewed: false,
    },
    ...own,
  ];
}

export const allows = (wanted: readonly string[], values: readonly string[]): boolean =>
  wanted.length === 0 || wanted.some((each) => values.includes(each));

/** Whether an event is sure enough for a watch. */
export const isSureEnough = ({ suspected, reviewed }: Watch, { kind, mark }: Event): boolean =>
  (suspected || kind !== 'suspected') && (!reviewed || mark === 'confirmed');

/** Some events as a watch sees them. A suspected one that has been reviewed may have been confirmed and announced. */
export async function seenBy(db: Database, { filter, suspected }: Watch, events: readonly Event[]): Promise<Event[]> {
  const { countries, categories, targets } = filter;
  const inCountries = events.filter(
    ({ probe_cc, kind, reviewed_at }) =>
      allows(countries, [probe_cc]) && (suspected || kind !== 'suspected' || reviewed_at),
  );
  if (categories.length + targets.length === 0) return inCountries;
  const names = namesFor(targets);
  // An event no longer lists its false blocks, but their watchers must get the correction.
  const mayHold = (event: Event): boolean =>
    event.marked_at !== undefined ||
    (allows(categories, event.categories) && allows(names, [...event.targets, ...event.sites]));
  return partsOf(db, inCountries.filter(mayHold), { categories, targets });
}
