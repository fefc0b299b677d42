import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { ObjectRead } from './object-read.js';
import { OBSERVATION_TABLES } from './row-buffer.js';

/**
 * Writes tombstones for what earlier reads of the same keys and ETags gave, and these reads did not. Their version is
 * just below that of these reads' rows, so a replica that has yet to see a new row cannot tombstone it.
 */
export async function retireOldRows(db: Database, reads: readonly ObjectRead[], version: number): Promise<void> {
  const repeated = reads.filter(({ earlier, status }) => earlier.length > 0 && status !== 'failed');
  if (repeated.length === 0) return;
  // A filtered read says nothing about the measurements that it passed over.
  const whole = repeated.filter(({ filter }) => filter.name === '');
  const params = {
    sources: repeated.map(({ sourceId }) => sourceId),
    whole: whole.map(({ sourceId }) => sourceId),
    hours: [...new Set(repeated.flatMap((read) => read.hours))],
    keys: whole.map(({ source }) => source.object_key),
    contents: whole.map(({ source }) => `${source.object_key} ${source.etag}`),
    arrivals: repeated.map(({ source }) => source.arrival_hour),
    reads: repeated.map(({ id }) => id),
    version,
  };
  const outranked = sql('observations/outranked');
  for (const table of OBSERVATION_TABLES)
    await db.command(sql('observations/retire_observations', { table, outranked }), params);
  await db.command(sql('observations/retire_measurements', { outranked }), params);
  await db.command(sql('observations/retire_rejections'), params);
}
