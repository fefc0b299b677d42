import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sumBy } from 'es-toolkit';
import { printTable } from '../cli/table.js';
import { counted, print } from '../cli/terminal.js';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { openDatabase } from '../functions/platform/database/open.js';
import { localServices } from '../functions/platform/services.js';
import { HOUR, monthOf, toIso } from '../functions/platform/time.js';
import { addRows, END } from './judged-rows.js';
import { measure, MEASURES } from './measure.js';

const MONTHS = 144;
/** Each month has this many times the rows of the one before, so that there are quiet months and busy days. */
const GROWTH = 1.035;
const START = monthOf(END, 1 - MONTHS).from;
const CONFIRMED_EVENTS = 200;

/** Test lists and owners of networks of about the real sizes, and events that an operator has confirmed. */
const OTHER_ROWS = [
  `INSERT INTO citizenlab_snapshots SELECT 'bench', concat('site', toString(number % 30000), '.example') AS domain,
     concat('https://', domain, '/', toString(number)), if(number < 1700, 'ZZ', 'ab'), 'NEWS' FROM numbers(39000)`,
  `INSERT INTO asnmeta_snapshots (snapshot_id, asn, org_name, changed)
     SELECT 'bench', intDiv(number, 3), concat('Network ', toString(number)), toDate('2020-01-01') + number % 3 FROM numbers(360000)`,
  `INSERT INTO reference_snapshots (reference_set, snapshot_id) VALUES ('test_lists', 'bench'), ('asnmeta', 'bench')`,
  `INSERT INTO folded_events (event_id, kind, probe_cc, status, targets, sites, asns, started_at, detected_at, last_detected_at)
     SELECT concat('AB-', toString(number)), 'blocking', 'AB', 'ongoing', [concat('site', toString(number), '.example')] AS names, names,
       [100], ${END} - number * 3600 AS onset, onset, onset FROM numbers(20000)`,
  `INSERT INTO event_marks (event_id, mark) SELECT concat('AB-', toString(number)), 'confirmed' FROM numbers(${CONFIRMED_EVENTS})`,
];

async function load(db: Database, rows: number): Promise<void> {
  if ((await db.query('SELECT 1 FROM event_marks LIMIT 1')).length > 0) return;
  const weights = Array.from({ length: MONTHS }, (_, index) => GROWTH ** index);
  for (const [index, weight] of weights.entries()) {
    const { from, to } = monthOf(START, index);
    await addRows(db, { from, to: Math.min(to, END) }, Math.ceil((rows * weight) / sumBy(weights, Number)));
  }
  for (const statement of OTHER_ROWS) await db.command(statement);
}

/** The routes of OONI Explorer on twelve years of tier-2 rows, beside a plain count of them. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { rows: { type: 'string', default: '50000000' }, keep: { type: 'string' } },
  });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const readOnly = await openDatabase(config.clickhouse, readOnlySettings(config));
  try {
    await load(db, Number(values.rows));
    // As scoring does, which counts days and months ahead.
    await checksumHours(db, { from: START, to: END });
    await db.command('SYSTEM STOP MERGES');
    const { rows } = await queryOne<{ rows: number }>(db, 'SELECT count() AS rows FROM analysis_web_measurement');
    const app = createApp({ ...localServices({ config, db: readOnly }), now: () => END - HOUR });
    const paths = [
      ...[
        'global_overview',
        'global_overview_by_month',
        'countries',
        'country_overview?probe_cc=AB',
        'networks',
        'domains',
      ].map((name) => `_/${name}`),
      ...[
        '_/asnmeta?asn=101',
        '_/domain_metadata?domain=www.site7.example',
        'v1/incidents/search',
        'v1/incidents/show/AB-7',
      ],
      `v1/aggregation?probe_asn=101&axis_x=measurement_start_day&since=${toIso(START).slice(0, 10)}`,
    ];
    const baseline = (): Promise<unknown> =>
      db.query('SELECT count(), uniqExact(probe_asn), uniqExact(probe_cc) FROM analysis_web_measurement FINAL');
    const results = [['Baseline: the totals, from tier 2', ...(await measure(baseline))]];
    for (const path of paths) {
      const call = async (): Promise<unknown> => {
        const response = await app.request(`/api/${path}`);
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        return response.arrayBuffer();
      };
      results.push([path, ...(await measure(call))]);
    }
    print(counted(rows, 'tier-2 row'));
    printTable(['Milliseconds', ...MEASURES], results);
  } finally {
    await readOnly.close();
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
