import { join } from 'node:path';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { benchServices, ingestPaths } from './ingest-support.js';

/** The bytes on disk of each row, in our tables and in copies with plain types and the default codec. */
async function storedBytes(db: Database): Promise<string> {
  const totals = { rows: 0, ours: 0, plain: 0 };
  for (const table of ['obs_web', 'obs_web_ctrl']) {
    const columns = await db.query<{ name: string; type: string }>(`DESCRIBE ${table}`);
    const plain = columns.map(({ name, type }) => `${name} ${type.replace(/LowCardinality\((.*)\)/, '$1')}`);
    const keys =
      'PARTITION BY toYYYYMM(measurement_start_time) ORDER BY (measurement_start_time, measurement_id, observation_idx)';
    await db.command(`CREATE TABLE plain_${table} (${plain.join()}) ENGINE = MergeTree ${keys}`);
    await db.command(`INSERT INTO plain_${table} SELECT * FROM ${table} FINAL`);
    for (const [side, name] of [
      ['ours', table],
      ['plain', `plain_${table}`],
    ] as const) {
      await db.command(`OPTIMIZE TABLE ${name} FINAL`);
      const size =
        'SELECT total_bytes AS bytes, total_rows AS rows FROM system.tables WHERE database = currentDatabase() AND name = {name:String}';
      const { bytes, rows } = await queryOne<{ bytes: number; rows: number }>(db, size, { name });
      totals[side] += bytes;
      if (side === 'ours') totals.rows += rows;
    }
  }
  const { rows, ours, plain } = totals;
  return `${(ours / rows).toFixed(0)} bytes a row, against ${(plain / rows).toFixed(0)} plain: ${(ours / plain).toFixed(2)}`;
}

export async function reportStorage(folder: string, inputs: Readonly<Record<string, string>>): Promise<void> {
  for (const [name, path] of Object.entries(inputs)) {
    const services = await benchServices(join(folder, 'storage'));
    await ingestPaths(services, [path]);
    console.log(`Storage, ${name}: ${await storedBytes(services.db)}`);
    await services.db.close();
  }
}
