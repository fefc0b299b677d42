import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readEntries } from '../functions/observations/formats/entries.js';
import { readMeasurement } from '../functions/observations/measurement/measurement.js';
import type { Database } from '../functions/platform/database/database.js';
import { openFile } from '../functions/platform/object-store/disk.js';
import { benchServices, ingestPaths, REAL_DATA } from './ingest-support.js';

type Row = Record<string, unknown>;

const EXPECTED = join(REAL_DATA, 'expected', 'ooni-observations.jsonl.gz');
/** Where a row came from, and the columns that the reference file leaves out because they change with each run. */
const NOT_COMPARED = new Set(['table', 'file', 'line', 'created_at', 'bucket_date']);

function grouped(rows: readonly Row[], keyOf: (row: Row) => string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) if (!groups.get(keyOf(row))?.push(row)) groups.set(keyOf(row), [row]);
  return groups;
}

/** One spelling for values that the two write differently: booleans, times, padding, float noise and empty lists. */
function plain(value: unknown): string | null {
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return null;
  if (typeof value === 'boolean' || typeof value === 'number') return String(Number(Number(value).toFixed(6)));
  if (typeof value !== 'string') return JSON.stringify(value);
  return value.replace(/^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d).*/, '$1 $2').replace(/\0+$/, '');
}

async function measurementIds(files: Iterable<string>): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const file of files) {
    const object = await openFile(join(REAL_DATA, file));
    for await (const entry of readEntries(object)) ids.set(`${file} ${entry.line}`, readMeasurement(entry.parse()).id);
    await object.close();
  }
  return ids;
}

/** Rows pair by their place. OONI numbers control rows in hash order, so those pair by what they are about. */
function placeOf(table: string, row: Row): string {
  const about = [row.ip || '', row.port ?? '', row.http_request_url ?? '', row.dns_failure ?? ''];
  return table === 'obs_web_ctrl' ? about.join() : String(row.observation_idx);
}

/** Differences that repeating would be a fault. docs/from-ooni.md explains these, and the rest too. */
function isOonisFault(table: string, column: string, their: Row): boolean {
  if (column === 'measurement_uid') return their.measurement_uid === undefined;
  if (table !== 'obs_web_ctrl') return column === 'probe_as_name';
  return column === 'observation_idx' || (column.startsWith('ip_') && their.port === undefined);
}

interface Tally {
  compared: number;
  faults: number;
  readonly differences: Map<string, { count: number; example: string }>;
}

async function compareTable(db: Database, table: string, theirs: readonly Row[], tally: Tally): Promise<void> {
  const columns = [...new Set(theirs.flatMap(Object.keys))].filter(
    (name) => !NOT_COMPARED.has(name) && name !== 'measurement_id',
  );
  const known = new Set(theirs.map((row) => row.measurement_id));
  const ours = (await db.query<Row>(`SELECT * FROM ${table} FINAL`)).filter((row) => known.has(row.measurement_id));
  const [left, right] = [theirs, ours].map((rows) =>
    grouped(rows, (row) => `${row.measurement_id} ${placeOf(table, row)}`),
  );
  for (const place of new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])) {
    const [their, our] = [left?.get(place)?.[0], right?.get(place)?.[0]];
    for (const column of columns) {
      const [expected, actual] = [plain(their?.[column]), plain(our?.[column])];
      // Two nulls are no value, and would flatter the result.
      if (expected === null && actual === null) continue;
      tally.compared++;
      if (expected === actual) continue;
      if (their && isOonisFault(table, column, their)) {
        tally.faults++;
        continue;
      }
      const kind = `${table}.${their && our ? column : `(a row that only ${their ? 'OONI has' : 'we have'})`}`;
      const example = `${their?.file ?? our?.input}:${their?.line ?? ''} ${place}: ${expected?.slice(0, 70)} → ${actual?.slice(0, 70)}`;
      tally.differences.set(kind, { count: (tally.differences.get(kind)?.count ?? 0) + 1, example });
    }
  }
}

/** Compares our rows with those that OONI's pipeline made from the same input, value by value. */
export async function run(args: string[]): Promise<void> {
  if (!existsSync(EXPECTED)) return console.log(`Skipped: there is no ${EXPECTED}`);
  const lines = gunzipSync(readFileSync(EXPECTED)).toString().trim().split('\n');
  const expected = lines.map((line) => JSON.parse(line) as Row);
  const files = new Set(expected.map(({ file }) => String(file)));
  const ids = await measurementIds(files);
  for (const row of expected) row.measurement_id = ids.get(`${row.file} ${row.line}`);

  const folder = mkdtempSync(join(tmpdir(), 'oonipipe-bench-'));
  const services = await benchServices(folder);
  const tally: Tally = { compared: 0, faults: 0, differences: new Map() };
  try {
    await ingestPaths(
      services,
      [...files].map((file) => join(REAL_DATA, file)),
    );
    for (const [table, rows] of grouped(expected, (row) => String(row.table)))
      await compareTable(services.db, table, rows, tally);
  } finally {
    await services.db.close();
    rmSync(folder, { recursive: true });
  }

  const differences = [...tally.differences].sort(([, one], [, other]) => other.count - one.count);
  for (const [kind, { count, example }] of differences) {
    console.log(
      `${String(count).padStart(7)}  ${kind}${args.includes('--examples') ? `  ${JSON.stringify(example)}` : ''}`,
    );
  }
  const differing = differences.reduce((sum, [, { count }]) => sum + count, 0);
  const share = (100 * (1 - differing / (tally.compared - tally.faults))).toFixed(2);
  console.log(`${expected.length} rows and ${tally.compared} values, of which ${tally.faults} are OONI's known faults`);
  console.log(`Of the others ${differing} differ: ${share}% agree`);
}
