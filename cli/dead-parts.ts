import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '../functions/platform/database/database.js';

/** Cleaning a table takes several statements, so it is skipped for fewer inactive parts than this. */
const MOST_DEAD_PARTS = 6;

async function flush(path: string): Promise<void> {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}

/** Flushes a part's files and its folder. */
async function flushPart(folder: string): Promise<void> {
  for (const name of [...(await readdir(folder)), '.', '..']) await flush(join(folder, name));
}

/**
 * Deletes the inactive parts that merges have replaced. A server does this after eight minutes, once the merged part is
 * on disk. A command seldom runs that long, so in an embedded database they would pile up.
 */
export async function removeDeadParts(db: Database): Promise<void> {
  const tables = await db.query<{ table: string }>(
    `SELECT table FROM system.parts WHERE database = currentDatabase() AND NOT active
     GROUP BY table HAVING count() > {most:UInt32}`,
    { most: MOST_DEAD_PARTS },
  );
  for (const { table } of tables) {
    const name = `\`${table}\``;
    await db.command(`SYSTEM STOP MERGES ${name}`);
    const merged = await db.query<{ path: string }>(
      `WITH own AS (SELECT path, active, level, partition_id FROM system.parts WHERE database = currentDatabase() AND table = {table:String})
       SELECT path FROM own WHERE active AND level > 0 AND partition_id IN (SELECT partition_id FROM own WHERE NOT active)`,
      { table },
    );
    for (const { path } of merged) await flushPart(path);
    await db.command(`ALTER TABLE ${name} MODIFY SETTING old_parts_lifetime = 0`);
    // No statement triggers the cleanup directly, but DROP PARTITION does, even for a partition that does not exist.
    await db.command(`ALTER TABLE ${name} DROP PARTITION ID 'none'`);
    await db.command(`ALTER TABLE ${name} RESET SETTING old_parts_lifetime`);
  }
}
