import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printTable } from '../cli/table.js';
import { counted, print } from '../cli/terminal.js';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { openDatabase } from '../functions/platform/database/open.js';
import { localServices } from '../functions/platform/services.js';
import { DAY, stepsOf, toIso } from '../functions/platform/time.js';
import { addDay, WINDOW } from './judged-rows.js';
import { measure, MEASURES } from './measure.js';

const MONTH = `since=${toIso(WINDOW.from)}&until=${toIso(WINDOW.to)}`;
/** This share of the rows is of apps, three to a measurement. */
const APP_SHARE = 0.06;

/** Measurements of an app, on the networks and at the times of some of those of websites. */
async function addApps(db: Database): Promise<void> {
  if ((await db.query('SELECT 1 FROM other_measurements LIMIT 1')).length > 0) return;
  const columns = 'measurement_start_time, probe_cc, probe_asn';
  const ids = `concat('app', w.measurement_uid), concat('app', w.measurement_id), 'telegram'`;
  const chosen = `FROM analysis_web_measurement AS w
    WHERE w.test_name = 'web_connectivity' AND cityHash64(w.measurement_id) % 10000 < ${(1e4 * APP_SHARE) / (1 - APP_SHARE) / 3}`;
  const into = `(${columns}, measurement_uid, measurement_id, test_name`;
  await db.command(`INSERT INTO measurements ${into}) SELECT ${columns}, ${ids} ${chosen}`);
  await db.command(
    `INSERT INTO analysis_web_measurement ${into}, verdict, target)
     SELECT ${columns}, ${ids}, verdict, arrayJoin(['telegram/dc', 'telegram/web', 'telegram/media']) ${chosen}`,
  );
}

/** OONI's older routes on a month of tier-2 rows, beside a plain count of them. `--merged` merges the parts first. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { rows: { type: 'string', default: '10000000' }, keep: { type: 'string' }, merged: { type: 'boolean' } },
  });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const readOnly = await openDatabase(config.clickhouse, readOnlySettings(config));
  try {
    for (const day of stepsOf(WINDOW, DAY))
      await addDay(db, day, Math.ceil((Number(values.rows) * (1 - APP_SHARE)) / 30));
    await addApps(db);
    // As scoring does. The last day stands for one whose new hour is not yet scored, so its counts do not hold.
    await checksumHours(db, { from: WINDOW.from, to: WINDOW.to - DAY });
    if (values.merged)
      for (const table of ['analysis_web_measurement', 'other_measurements'])
        await db.command(`OPTIMIZE TABLE ${table} FINAL`);
    await db.command('SYSTEM STOP MERGES');
    const { rows, parts, uid } = await queryOne<{ rows: number; parts: number; uid: string }>(
      db,
      'SELECT count() AS rows, uniqExact(_part) AS parts, max(measurement_uid) AS uid FROM analysis_web_measurement',
    );
    const app = createApp(localServices({ config, db: readOnly }));
    const call = (path: string) => async (): Promise<unknown> => {
      const response = await app.request(`/api/v1/${path}`);
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    };
    const cases = {
      'Baseline: tier-2 rows by day and country': () =>
        readOnly.query(
          'SELECT toDate(measurement_start_time), probe_cc, verdict, count() FROM analysis_web_measurement FINAL GROUP BY ALL',
        ),
      'aggregation by day and country': call(`aggregation?${MONTH}&axis_x=measurement_start_day&axis_y=probe_cc`),
      'aggregation of a country by domain': call(`aggregation?${MONTH}&probe_cc=AB&axis_x=domain`),
      'aggregation of a domain by day': call(
        `aggregation?${MONTH}&domain=site100.example&axis_x=measurement_start_day`,
      ),
      'measurements, the newest': call(`measurements?${MONTH}`),
      'measurements of a country': call(`measurements?${MONTH}&probe_cc=AB&anomaly=true`),
      measurement_meta: call(`measurement_meta?measurement_uid=${uid}`),
    };
    const results = [];
    for (const [label, work] of Object.entries(cases)) results.push([label, ...(await measure(work))]);
    print(`${counted(rows, 'tier-2 row')} in ${counted(parts, 'part')}`);
    printTable(['Milliseconds', ...MEASURES], results);
  } finally {
    await readOnly.close();
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
