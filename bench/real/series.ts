import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { flatten } from 'es-toolkit';
import { runWindow } from '../../cli/local/pipeline.js';
import { buildVotes } from '../../functions/detection/votes/build.js';
import { readVotes } from '../../functions/detection/votes/read.js';
import { loadConfig } from '../../functions/platform/config.js';
import { openMigrated } from '../../functions/platform/database/migrate.js';
import { localServices } from '../../functions/platform/services.js';
import { ALL_TIME } from '../../functions/platform/time.js';
import { REAL_DATA } from '../ingest-support.js';
import type { Input } from '../scorecard/model.js';
import { FURTHER, readTruth, type Truth } from './truth.js';

export interface RealSeries {
  readonly set: string;
  readonly file: string;
  /** Empty if nothing is known of it. */
  readonly truth: readonly Truth[];
}

export function realSeries(): RealSeries[] {
  const folder = join(REAL_DATA, 'real-series');
  const truth = readTruth(folder);
  return [
    ...readdirSync(folder)
      .filter((name) => name.endsWith('.jsonl.gz'))
      .map((name) => ({ set: name.replace('.jsonl.gz', ''), file: join(folder, name) }))
      .map((series) => ({ ...series, truth: truth.filter(({ set }) => set === series.set) })),
    ...FURTHER.map(({ file, truth }) => ({ set: truth.set, file: join(REAL_DATA, file), truth: [truth] })),
  ];
}

/** A series holds raw measurements, or rows of tier 2. */
export function readSeries(file: string): { text: string; isRaw: boolean } {
  const bytes = readFileSync(file);
  const text = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return { text, isRaw: text.slice(0, text.indexOf('\n')).includes('"test_keys"') };
}

/** The votes that the pipeline makes of a series, in an embedded database in some folder. */
export async function votesOfSeries({ set, file }: RealSeries, data: string): Promise<Input> {
  const config = loadConfig({}, { clickhouse: { data, database: set.replaceAll('-', '_') } });
  const { db } = await openMigrated(config.clickhouse);
  try {
    const [services, { text, isRaw }] = [localServices({ config, db, paths: [file] }), readSeries(file)];
    if (isRaw) await runWindow(services, { tiers: [1, 2] });
    else await db.command(`INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${text}`);
    await buildVotes(services, ALL_TIME);
    const countries = await db.query<{ probe_cc: string }>('SELECT DISTINCT probe_cc FROM votes');
    const votes = await readVotes(
      db,
      countries.map(({ probe_cc }) => probe_cc),
      ALL_TIME,
    );
    return { votes: new Map([...votes].map(([probe_cc, days]) => [probe_cc, flatten([...days.values()])])) };
  } finally {
    await db.close();
  }
}
