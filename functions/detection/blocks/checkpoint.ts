import { windowOf } from '../../ledger/calendar.js';
import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import type { Seconds } from '../../platform/time.js';
import { columnsOf, type Wanted } from '../votes/read.js';
import type { Block } from './block.js';

const ofServices =
  (): string => `NOT is_shutdown AND (probe_cc, cityHash64(service)) IN (SELECT probe_cc, service_id FROM (${sql('detection/wanted')}))
  AND probe_cc IN {countries:Array(String)}`;

/** By their keys, so that FINAL reads no other block. */
const OF_SHUTDOWNS =
  '(probe_cc, day, block_id) IN (SELECT probe_cc, day, block_id FROM event_detector_blocks WHERE is_shutdown)';

function read<How extends string>(db: Database, where: string, day: Seconds, params = {}): Promise<Block<How>[]> {
  const checkpoint = sql('detection/checkpoint', { columns: '*', where });
  return db.query(sql('detection/read_blocks', { checkpoint }), { ...params, day, window: windowOf(day).from });
}

/** The blocks of some services of each country, as they stood at the start of a day. */
export async function readBlocks(db: Database, wanted: readonly Wanted[], day: Seconds): Promise<Block[]> {
  return wanted.length > 0 ? read(db, ofServices(), day, columnsOf(wanted)) : [];
}

/** The same for the shutdowns of all countries. */
export function readShutdowns(db: Database, day: Seconds): Promise<Block<'silent'>[]> {
  return read(db, OF_SHUTDOWNS, day);
}
