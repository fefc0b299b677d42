import { sql } from '../../platform/assets.js';
import { chunksOf, groupBy } from '../../platform/collections.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import { digestOf } from '../../platform/digest.js';
import { sumUp } from '../../queries/block-tally.js';
import type { EventFacts } from '../../queries/events-identity.js';
import type { BlockFacts } from '../../queries/events-summary.js';

/** The blocks that are held at once, unless one event has more. */
const AT_ONCE = { weight: 20_000 };

/** Writes the events that differ from the stored ones, and removes the others named. It returns the ids of both. */
export async function writeEvents(
  db: Database,
  events: readonly EventFacts[],
  gone: readonly string[],
): Promise<string[]> {
  if (events.length + gone.length === 0) return [];
  const row_version = await takeVersion(db);
  const rows = await db.query<EventFacts & { digest: string }>(sql('detection/stored_events'), {
    event_ids: [...events.map(({ event_id }) => event_id), ...gone],
  });
  const stored = new Map(rows.map(({ digest, ...event }) => [event.event_id, { digest, event }]));
  const removed = gone.flatMap((event_id) => stored.get(event_id)?.event ?? []);
  await db.insert(
    'former_events',
    removed.map((event) => ({ event_id: event.event_id, event: JSON.stringify(event), row_version })),
  );
  const written = [
    ...events
      .map((event) => ({ ...event, digest: digestOf(event) }))
      .filter((row) => stored.get(row.event_id)?.digest !== row.digest),
    ...removed.map(({ event_id }) => ({ event_id, is_deleted: 1 })),
  ];
  await db.insert(
    'folded_events',
    written.map((row) => ({ ...row, row_version })),
  );
  return written.map(({ event_id }) => event_id);
}

/** Sums up the events whose blocks have changed under a version. It returns the ids of those that differ. */
export async function summariseEvents(db: Database, version: number): Promise<string[]> {
  const due = await db.query<{ event_id: string; n_blocks: number }>(sql('detection/changed_events'), { version });
  const changed: string[][] = [];
  for (const chunk of chunksOf(due, AT_ONCE, ({ n_blocks }) => n_blocks + 1)) {
    const event_ids = chunk.map(({ event_id }) => event_id);
    const blocks = await db.query<BlockFacts>(sql('detection/blocks_of_events'), { event_ids });
    const events = groupBy(blocks, ({ event_id }) => event_id);
    const gone = event_ids.filter((event_id) => !events.has(event_id));
    changed.push(await writeEvents(db, await sumUp(db, [...events.values()]), gone));
  }
  return changed.flat();
}
