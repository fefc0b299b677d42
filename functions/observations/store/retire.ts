import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { ObjectRead } from './object-read.js';
import { OBSERVATION_TABLES } from './row-buffer.js';

/** Keeps each query parameter within what a server takes in a URL. */
const READS_AT_ONCE = 200;
const HOURS_AT_ONCE = 2000;

function inParts<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );
}

/** Writes tombstones for what earlier reads of the same keys and ETags gave, and these reads did not. */
export async function retireOldRows(db: Database, reads: readonly ObjectRead[], version: number): Promise<void> {
  const repeated = reads.filter(({ earlier, status }) => earlier.length > 0 && status !== 'failed');
  for (const part of inParts(repeated, READS_AT_ONCE)) {
    const sources = part.map(({ sourceId }) => sourceId);
    // A filtered read says nothing about the measurements that it passed over.
    const whole = part.filter(({ filter }) => filter.name === '').map(({ sourceId }) => sourceId);
    for (const hours of inParts([...new Set(part.flatMap((read) => read.hours))], HOURS_AT_ONCE)) {
      const params = { sources, whole, hours, version };
      for (const table of OBSERVATION_TABLES)
        await db.command(sql('observations/retire_observations', { table }), params);
      await db.command(sql('observations/retire_measurements'), params);
    }
    const rejecting = part.filter(({ filter }) => filter.name === '').map(({ source }) => source);
    const keys = rejecting.map(({ object_key }) => object_key);
    const contents = rejecting.map(({ object_key, etag }) => `${object_key} ${etag}`);
    await db.command(sql('observations/retire_rejections'), { keys, contents, version });
  }
}
