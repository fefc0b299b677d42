import { partition } from 'es-toolkit';
import { serviceOf } from '../../rules/services.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { type Filters, filtersOf, type Subscriber } from '../queries/events-alerts.js';
import { namesFor } from '../queries/events-filter.js';
import { type Event, partsOf } from '../queries/events-parts.js';

/**
 * One view of the events, tracked separately in the alert log. A watch on a service sees only that service's blocks, so
 * its alerts begin and end with those, whatever the rest of the event does.
 */
export interface Watch extends Filters {
  /** Empty for the watch on whole events, whose alerts are logged even if there is no destination. */
  readonly name: string;
  readonly destinations: readonly Subscriber[];
}

const wantsWholeEvents = ({ categories, targets, standing, suspected, reviewed }: Subscriber): boolean =>
  categories.length + targets.length === 0 && !standing && !suspected && !reviewed;

/** The watch on whole events comes first. */
export function watchesOf(destinations: readonly Subscriber[]): Watch[] {
  const [whole, filtered] = partition(destinations, wantsWholeEvents);
  const own = filtered.flatMap((destination) => {
    const { name, targets } = destination;
    const services = setOf(targets.map((target) => (target.includes('/') ? target : serviceOf(target))));
    return (services.length > 0 ? services : ['']).map((service) => ({
      name: `${name} ${service}`.trim(),
      destinations: [destination],
      ...filtersOf({ ...destination, targets: service ? [service] : [] }),
    }));
  });
  return [{ name: '', destinations: whole, ...filtersOf() }, ...own];
}

export const allows = (wanted: readonly string[], values: readonly string[]): boolean =>
  wanted.length === 0 || wanted.some((each) => values.includes(each));

/** Whether an event is sure enough for a watch. */
export const isSureEnough = ({ suspected, reviewed }: Watch, { kind, mark }: Event): boolean =>
  (suspected || kind !== 'suspected') && (!reviewed || mark === 'confirmed');

/** Some events as a watch sees them. A suspected one that has been reviewed may have been confirmed and announced. */
export async function seenBy(db: Database, watch: Watch, events: readonly Event[]): Promise<Event[]> {
  const { countries, categories, targets, suspected } = watch;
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
