import { detectEvents } from '../../bench/scorecard/pipeline.js';
import { insertRows, tier2Row } from '../../bench/scorecard/tier2.js';
import type { Visit } from '../../cli/synthetic/measurement.js';
import type { Services } from '../../functions/platform/services.js';

export { detectEvents, insertRows, tier2Row };

/** Puts visits into tier 2, with any columns changed, and brings tiers 4 and 5 up to date. */
export async function addVisits(services: Services, visits: Iterable<Visit>, columns: object = {}) {
  await insertRows(
    services.db,
    [...visits].map((visit) => ({ ...tier2Row(visit), ...columns })),
  );
  await detectEvents(services);
}

/** The rows of tiers 4 and 5, without their versions. */
export async function detectionRows({ db }: Services) {
  const tables = [
    'event_detector_blocks',
    'folded_blocks',
    'event_detector_changepoints',
    'event_detector_cusums',
    'folded_events',
  ];
  const rows: Record<string, string[]> = {};
  for (const table of tables) {
    rows[table] = (await db.query(`SELECT * EXCEPT row_version FROM ${table} FINAL`))
      .map((row) => JSON.stringify(row))
      .sort();
  }
  return rows;
}
