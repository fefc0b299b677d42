import { sitesOfService } from '../../rules/services.js';
import type { Params } from '../platform/database/database.js';
import { ALL_TIME, type Seconds } from '../platform/time.js';

/** An omitted field or an empty list matches everything. */
export interface EventFilter {
  readonly event_ids?: readonly string[];
  readonly countries?: readonly string[];
  readonly kinds?: readonly string[];
  readonly statuses?: readonly string[];
  /** An empty one stands for what nobody has reviewed. */
  readonly marks?: readonly string[];
  readonly categories?: readonly string[];
  /** A hostname or an app stands for its whole service, and a part like `signal/chat` for itself. */
  readonly targets?: readonly string[];
  readonly asns?: readonly number[];
  /** Only events that lasted into this range. */
  readonly from?: Seconds;
  readonly to?: Seconds;
  readonly limit?: number;
  readonly offset?: number;
}

const EVERYTHING = {
  ...{ event_ids: [], countries: [], kinds: [], statuses: [], marks: [], categories: [], targets: [], asns: [] },
  ...{ ...ALL_TIME, limit: 2 ** 32 - 1, offset: 0 },
};

/** The sites, or parts of apps, that some names stand for. */
export function namesFor(targets: readonly string[]): string[] {
  return targets.flatMap((name) => (name.includes('/') ? name : sitesOfService(name)));
}

/** The parameters of the statements that list events and blocks. */
export function paramsOf(filter: EventFilter): Params {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined);
  return { ...EVERYTHING, ...Object.fromEntries(given), targets: namesFor(filter.targets ?? []) };
}
