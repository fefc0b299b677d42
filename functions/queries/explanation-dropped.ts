import { sql } from '../platform/assets.js';
import type { Database, Params } from '../platform/database/database.js';
import { HOUR, type Seconds, startOfHour, toIso } from '../platform/time.js';

/** For a measurement that has no observations: how to load them again, if retention dropped them. */
export async function remarkOnDropped(db: Database, place: Params): Promise<string | undefined> {
  const [found] = await db.query<{ arrival: Seconds }>(sql('queries/dropped_arrival'), place);
  if (!found) return undefined;
  // The hours on both sides hold the rest of the controls that it was judged by.
  const [from, to] = [-HOUR, 2 * HOUR].map((offset) => toIso(startOfHour(found.arrival) + offset).slice(0, 13));
  return `Its observations are older than retention.observations_days, and were dropped. To load them again, run \`oonipipe backfill --from ${from} --to ${to} --reingest\`, or \`oonipipe run\` with the same flags.`;
}
