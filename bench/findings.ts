import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeReport } from '../cli/commands/report.js';
import { printTable } from '../cli/table.js';
import { counted, print } from '../cli/terminal.js';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { GROUPINGS } from '../functions/api/findings.js';
import { entryOf, groupBy } from '../functions/platform/collections.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { openDatabase } from '../functions/platform/database/open.js';
import { localServices, type Services } from '../functions/platform/services.js';
import { DAY, HOUR, stepsOf, toIso } from '../functions/platform/time.js';
import { listBlocks } from '../functions/queries/blocks.js';
import { eventOf } from '../functions/queries/events-summary.js';
import { CATEGORY_WORDS } from '../rules/categories.js';
import { addDay, WINDOW } from './judged-rows.js';

const SAMPLES = 20;
const MONTH = `since=${toIso(WINDOW.from)}&until=${toIso(WINDOW.to)}`;

/** As large as the real lists: 1,700 global sites, and 166 for each country. */
const LISTS = `
  INSERT INTO citizenlab_snapshots (snapshot_id, domain, url, cc, category_code)
  WITH intDiv(toInt64(number) - 1700, 166) + 1 AS country, if(number < 1700, number + 1, number + 2) AS site
  SELECT 'bench', concat('site', toString(site), '.example') AS domain, concat('https://', domain, '/'),
    if(number < 1700, 'ZZ', char(97 + intDiv(country, 26), 97 + country % 26)), {codes:Array(String)}[1 + site % 31]
  FROM numbers(1700 + 170 * 166)`;

/** Every failed row shows something odd: a third of them one of its network's few pages, the others an address of their own. */
const ODDITIES = `
  INSERT INTO oddities (hour, probe_cc, kind, value, measurement_id, measurement_uid, probe_asn, hostname, row_version)
  SELECT toStartOfHour(measurement_start_time), probe_cc, if(mechanism = 'dns.nxdomain', 'page', 'address') AS kind,
    if(kind = 'page', concat('Notice ', toString(probe_asn % 7)), toString(toIPv4(toUInt32(cityHash64(target, probe_cc) % 4e9)))),
    measurement_id, measurement_uid, probe_asn, target, 1
  FROM analysis_web_measurement WHERE verdict != 'ok'`;

/**
 * Detecting a month of this size takes far longer than reading it, so the blocks are written as it would leave them: one
 * for each target and network that nearly always fails. Most are standing, and the others make an event for each day.
 */
const BLOCKS = `
  INSERT INTO folded_blocks (
    probe_cc, probe_asn, target, site, service, block_id, kind, event_id, started_at, interval_starts, detected_at, last_detected_at,
    last_blocked_at, last_measured_at, mechanism, n_measurements, n_blocked, n_failed, n_observers, witness_during)
  SELECT probe_cc, probe_asn, target, target, target, hex(cityHash64(probe_asn, target)),
    if(cityHash64(target) % 20 = 0, 'blocking', 'standing') AS kind,
    concat(probe_cc, '-', if(kind = 'blocking', toString(toDate(onset)), toString(target))),
    toStartOfHour(min(measurement_start_time)) AS onset, [onset], onset, onset, max(measurement_start_time) AS last, last,
    max(mechanism), count(), countIf(verdict != 'ok') AS failed, failed, failed, max(measurement_uid)
  FROM analysis_web_measurement
  WHERE (probe_cc, target) IN (
    SELECT probe_cc, target FROM analysis_web_measurement GROUP BY probe_cc, target HAVING countIf(verdict != 'ok') >= greatest(3, 0.9 * count()))
  GROUP BY probe_cc, probe_asn, target HAVING failed >= 2`;

async function fill(services: Services, rows: number): Promise<void> {
  const { db } = services;
  for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, Math.ceil(rows / 30));
  if ((await db.query('SELECT 1 FROM oddities LIMIT 1')).length === 0) {
    await db.command(LISTS, { codes: Object.keys(CATEGORY_WORDS) });
    await db.insert('reference_snapshots', [{ reference_set: 'test_lists', snapshot_id: 'bench' }]);
    await db.command(ODDITIES);
  }
  if ((await db.query('SELECT 1 FROM folded_blocks LIMIT 1')).length > 0) return;
  await db.command(BLOCKS);
  const events = groupBy(await listBlocks(db), ({ event_id }) => event_id);
  await db.insert(
    'folded_events',
    [...events.values()].map((blocks) => eventOf(blocks)),
  );
}

function pathsOf(probe_cc: string, site: string): Record<string, string> {
  const counts = `probe_cc=${probe_cc}&${MONTH}`;
  const findings = `countries/${probe_cc}/findings?${MONTH}&limit=20`;
  return {
    ...Object.fromEntries(GROUPINGS.map((by) => [`findings by ${by}`, `${findings}&group_by=${by}`])),
    'findings by site, in one category': `${findings}&group_by=site&category=NEWS`,
    'blocked in a period, 20 targets': `countries/${probe_cc}/blocked?${MONTH}&limit=20`,
    'cells of a category, by day': `cells?${counts}&category=NEWS&group_by=probe_cc&time_grain=day&witness=false`,
    'cells by category': `cells?${counts}&group_by=category&time_grain=all&witness=false`,
    'cells by mechanism': `cells?${counts}&group_by=mechanism&time_grain=all&witness=false`,
    'feed of all': 'feed.atom',
    'feed of a country': `feed.atom?probe_cc=${probe_cc}&kind=blocking&kind=standing`,
    'feed of a service': `feed.atom?target=${site}&kind=blocking&kind=standing`,
    'candidates of a country': `candidates?probe_cc=${probe_cc}`,
    'candidates of all countries': 'candidates',
    exclusions: 'exclusions',
  };
}

async function largest(db: Database, column: string, table: string): Promise<string[]> {
  const statement = `SELECT ${column} AS name FROM ${table} GROUP BY name ORDER BY count() DESC, name LIMIT ${SAMPLES}`;
  return (await db.query<{ name: string }>(statement)).map(({ name }) => name);
}

/** A report and each route behind the findings, for the 20 busiest countries of a month, beside a plain scan. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      rows: { type: 'string', default: '10000000' },
      keep: { type: 'string' },
      only: { type: 'string', default: '' },
      countries: { type: 'string', default: String(SAMPLES) },
    },
  });
  const scratch = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const config = loadConfig({}, { clickhouse: { data: values.keep ?? scratch } });
  const { db } = await openMigrated(config.clickhouse);
  const readOnly = await openDatabase(config.clickhouse, readOnlySettings(config));
  try {
    const services = localServices({ config, db, now: () => WINDOW.to - HOUR });
    await fill(services, Number(values.rows));
    const app = createApp({ ...services, db: readOnly });
    const samples = new Map<string, { wall: number; cpu: number }[]>();
    async function timed(label: string, work: () => Promise<unknown>): Promise<void> {
      if (!new RegExp(values.only).test(label)) return;
      const [started, used] = [performance.now(), process.cpuUsage()];
      await work();
      const { user, system } = process.cpuUsage(used);
      entryOf(samples, label, () => []).push({ wall: performance.now() - started, cpu: (user + system) / 1000 });
    }
    const sites = await largest(db, 'target', 'blocks');
    for (const [index, probe_cc] of (await largest(db, 'probe_cc', 'analysis_web_measurement'))
      .slice(0, Number(values.countries))
      .entries()) {
      await timed('Baseline: count every row by verdict', () =>
        readOnly.query('SELECT verdict, count() FROM analysis_web_measurement FINAL GROUP BY verdict'),
      );
      for (const [label, path] of Object.entries(pathsOf(probe_cc, sites[index] ?? ''))) {
        await timed(label, async () => {
          const response = await app.request(`/api/v1/${path}`);
          const text = await response.text();
          if (!response.ok) throw new Error(`${path}: ${text}`);
        });
      }
      await timed('The report', () => writeReport(services, { probe_cc, range: WINDOW }, join(scratch, 'report')));
    }
    const sizes = await queryOne<{ rows: number; blocks: number; oddities: number }>(
      db,
      'SELECT (SELECT count() FROM analysis_web_measurement) AS rows, (SELECT count() FROM blocks) AS blocks, (SELECT count() FROM oddities) AS oddities',
    );
    print(
      [
        counted(sizes.rows, 'tier-2 row'),
        counted(sizes.blocks, 'block'),
        counted(sizes.oddities, 'mismatched value'),
      ].join(', '),
    );
    const at = (times: number[], share: number): string =>
      (times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1] ?? 0).toFixed(0);
    printTable(
      ['Milliseconds', 'Median', '95th percentile', 'Slowest', 'Processor time, 95th percentile'],
      [...samples].map(([label, list]) => {
        const [wall, cpu] = [list.map((each) => each.wall), list.map((each) => each.cpu)];
        return [label, at(wall, 0.5), at(wall, 0.95), at(wall, 1), at(cpu, 0.95)];
      }),
    );
  } finally {
    await readOnly.close();
    await db.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
