import type { Services } from '../../functions/platform/services.js';

/** Every table that holds results, as opposed to the record of how they came about. */
export const RESULT_TABLES = [
  'measurements',
  'measurement_uids',
  'obs_web',
  'obs_web_ctrl',
  'obs_http_middlebox',
  'rejected_input',
  'analysis_web_measurement',
  'analysis_by_target',
  'faulty_measurements',
  'oddities',
  'cell_state',
  'observer_votes',
  'source_hours',
  'event_detector_blocks',
  'folded_blocks',
  'event_detector_changepoints',
  'event_detector_cusums',
  'event_detector_weighings',
  'events',
];

/** One statement that gives each row of the result tables, less its version, as `table` and `row`. */
export const ALL_RESULTS = `SELECT * FROM (${RESULT_TABLES.map(
  (table) =>
    `SELECT '${table}' AS table, toJSONString(tuple(* EXCEPT (row_version${table === 'rejected_input' ? ', etag' : ''}))) AS row FROM ${table}`,
).join(' UNION ALL ')}) ORDER BY table, row SETTINGS final = 1`;

/** The rows of every result table, for comparing two runs. */
export async function results({ db }: Pick<Services, 'db'>) {
  const tables: Record<string, string[]> = {};
  for (const { table, row } of await db.query<any>(ALL_RESULTS)) (tables[table] ??= []).push(row);
  return tables;
}
