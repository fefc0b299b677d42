import { DETECTION } from '../../rules/detection.js';
import { probeDefectSql } from '../../rules/probe-defects.js';
import { siteSql } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';

/** The rows of `hourly_votes` in an hour. A country lies in one, and detection reads one at a time. */
export const SHARDS = 8;

/** A statement of `sql/detection`, with the fragments that they share. */
export function statement(name: string): string {
  const bursts = DETECTION.bursts.map(({ blocked, among }) =>
    sql('detection/burst', { blocked: String(blocked), among: String(among) }),
  );
  return sql(`detection/${name}`, {
    trusted: sql('detection/trusted', { defects: probeDefectSql() }),
    family: `toUInt32(cityHash64(probe_cc, ${siteSql()}) % 4294967291)`,
    shards: String(SHARDS),
    bursts: bursts.join(', '),
  });
}
