import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runDetection } from '../cli/local/pipeline.js';
import { printTable } from '../cli/table.js';
import { counted, print } from '../cli/terminal.js';
import { createApp, readOnlySettings } from '../functions/api/app.js';
import { checksumHours } from '../functions/ledger/hours.js';
import { loadConfig } from '../functions/platform/config.js';
import { type Database, queryOne } from '../functions/platform/database/database.js';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { openDatabase } from '../functions/platform/database/open.js';
import { localServices } from '../functions/platform/services.js';
import { DAY, HOUR, stepsOf, toIso } from '../functions/platform/time.js';
import { type Event, listEvents } from '../functions/queries/events.js';
import { addDay, LAST_DAY, WINDOW } from './judged-rows.js';

const SAMPLES = 20;
const MONTH = `since=${toIso(WINDOW.from)}&until=${toIso(WINDOW.to)}`;
const WEEK = `since=${toIso(WINDOW.to - 7 * DAY)}&until=${toIso(WINDOW.to)}`;

type Call = (label: string, path: string) => Promise<{ results: Record<string, string | number>[] }>;

interface Subject {
  readonly probe_cc: string;
  readonly site: string;
  readonly event: Event;
}

function chart(
  call: Call,
  label: string,
  { by, filter, top }: { by: string; filter: string; top: number },
): Promise<unknown> {
  return call(label, `series?${filter}&${MONTH}&by=${by}&top=${top}&witness=false`);
}

/** The calls that the pages make, each over the whole 30 days. */
async function visitPages(call: Call, { probe_cc, site, event }: Subject): Promise<void> {
  const { event_id } = event;
  await call('Events', 'events?kind=blocking&kind=shutdown&kind=standing&limit=30');
  await call('Event', `events/${event_id}`);
  await call('Event evidence', `events/${event_id}/evidence`);
  await call('Event blocks', `blocks?event_id=${event_id}&limit=2000`);
  await call('Measurements of an event', `analysis?event_id=${event_id}&phase=during&count=true&limit=50`);
  await chart(call, 'Event by network', {
    by: 'probe_asn',
    filter: `event_id=${event_id}&probe_cc=${event.probe_cc}`,
    top: 8,
  });
  await chart(call, 'Event by country', { by: 'probe_cc', filter: `event_id=${event_id}`, top: 15 });
  await call('Countries', 'countries');
  await call('Country extent', `extent?probe_cc=${probe_cc}`);
  await call('Measurements of a country', `analysis?probe_cc=${probe_cc}&${MONTH}&count=true&limit=50`);
  await chart(call, 'Country by target', { by: 'target', filter: `probe_cc=${probe_cc}`, top: 30 });
  await call('Search', `sites?q=${site.slice(0, 6)}`);
  await call('Site extent', `extent?site=${site}`);
  await chart(call, 'Site by country', { by: 'probe_cc', filter: `site=${site}`, top: 30 });
  await chart(call, 'Site by target', { by: 'target', filter: `site=${site}`, top: 20 });
  const day = `since=${toIso(LAST_DAY.from)}&until=${toIso(LAST_DAY.to)}`;
  const { results } = await call(
    'Measurements of a cell',
    `analysis?probe_cc=${probe_cc}&target=${site}&${day}&count=true&limit=50`,
  );
  await call('Measurement', `measurements/${results[0]?.measurement_uid ?? event.witnesses_during[0]}/explanation`);
  await call('Operations health', 'status/health');
  await call('Operations hours', `status/hours?${WEEK}`);
  await call('Operations status', `status?${WEEK}`);
}

/** The busiest countries and sites and the events with the most targets, since those cost the most. */
async function subjectsOf(db: Database): Promise<Subject[]> {
  const busiest = async (column: string): Promise<string[]> =>
    (
      await db.query<{ name: string }>(
        `SELECT ${column} AS name FROM analysis_web_measurement GROUP BY name ORDER BY count() DESC LIMIT ${SAMPLES}`,
      )
    ).map(({ name }) => name);
  const [countries, sites] = [await busiest('probe_cc'), await busiest('target')];
  const events = (await listEvents(db, { kinds: ['blocking', 'standing'] })).sort(
    (a, b) => b.targets.length - a.targets.length,
  );
  return events
    .slice(0, SAMPLES)
    .map((event, index) => ({ event, probe_cc: countries[index] ?? '', site: sites[index] ?? '' }));
}

/** Each query of the dashboard on a month of tier-2 rows, beside a plain scan of them. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { rows: { type: 'string', default: '10000000' }, keep: { type: 'string' } },
  });
  const data = values.keep ?? mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const config = loadConfig({}, { clickhouse: { data } });
  const { db } = await openMigrated(config.clickhouse);
  const readOnly = await openDatabase(config.clickhouse, readOnlySettings(config));
  try {
    const services = localServices({ config, db, now: () => WINDOW.to - HOUR });
    for (const day of stepsOf(WINDOW, DAY)) await addDay(db, day, Math.ceil(Number(values.rows) / 30));
    if ((await listEvents(db, { limit: 1 })).length === 0) {
      await checksumHours(db, WINDOW);
      await runDetection(services, { range: LAST_DAY });
    }
    const app = createApp({ ...services, db: readOnly });
    const times = new Map<string, number[]>();
    async function timed<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
      const started = performance.now();
      const result = await work();
      times.set(label, [...(times.get(label) ?? []), performance.now() - started]);
      return result;
    }
    const call: Call = (label, path) =>
      timed(label, async () => {
        const response = await app.request(`/api/v1/${path}`);
        if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
        return response.json();
      });
    for (const subject of await subjectsOf(db)) {
      await timed('Baseline: count every row by verdict', () =>
        readOnly.query('SELECT verdict, count() FROM analysis_web_measurement FINAL GROUP BY verdict'),
      );
      await visitPages(call, subject);
    }
    const { rows, parts } = await queryOne<{ rows: number; parts: number }>(
      db,
      'SELECT count() AS rows, uniqExact(_part) AS parts FROM analysis_web_measurement',
    );
    print(
      `${counted(rows, 'tier-2 row')} in ${counted(parts, 'part')}, ${counted((await listEvents(db)).length, 'event')}`,
    );
    const at = (sorted: number[], share: number): string =>
      (sorted[Math.ceil(share * sorted.length) - 1] ?? 0).toFixed(0);
    printTable(
      ['Milliseconds', 'Calls', 'Median', '95th percentile', 'Slowest'],
      [...times].map(([label, list]) => [
        label,
        list.length,
        ...[0.5, 0.95, 1].map((share) =>
          at(
            list.toSorted((a, b) => a - b),
            share,
          ),
        ),
      ]),
    );
  } finally {
    await readOnly.close();
    await db.close();
    if (!values.keep) rmSync(data, { recursive: true, force: true });
  }
}
