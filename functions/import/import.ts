import { sumBy } from 'es-toolkit';
import { checksumHours } from '../ledger/hours.js';
import { sql } from '../platform/assets.js';
import { type Database, queryColumn, queryOne, takeVersion } from '../platform/database/database.js';
import { seeing, sees } from '../platform/database/visibility.js';
import { UsageError } from '../platform/errors.js';
import { DAY, daysOver, type Seconds, type TimeRange } from '../platform/time.js';
import { type Kind, SOURCE_TABLES, type SourceTable } from './tables.js';

export interface ImportRequest {
  /** Another database on the same server. It is only read. */
  readonly database: string;
  /** A range of start times, widened to whole days. */
  readonly range: TimeRange;
  readonly kinds: readonly Kind[];
  /** Copies the days that are done, too. */
  readonly again: boolean;
  onDay(table: string, day: Day): void;
}

interface Day {
  readonly day: Seconds;
  readonly n_rows: number;
}

export interface TableImport {
  readonly table: string;
  readonly found: boolean;
  /** What was copied now. */
  readonly days: number;
  readonly rows: number;
  readonly days_before: number;
}

/** The id that tier 2 gives a row that is inserted by hand. OONI's rows from JSONL files may have no uid to make it of. */
const MEASUREMENT_ID = `lower(hex(if(measurement_uid != '', sipHash64(measurement_uid),
  sipHash64(ifNull(input, ''), toUnixTimestamp64Milli(toDateTime64(measurement_start_time, 3))))))`;

const IN_DAY = 'measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}';

function copyStatement({ into, time, ours, kind }: SourceTable, source: string, shared: readonly string[]): string {
  const known = `SELECT measurement_uid FROM ${ours} WHERE ${IN_DAY} AND row_version > 0`;
  const isKnownOtherwise = kind === 'judgments' ? sql('analysis/read_without_uid', { in_hours: IN_DAY }) : 'false';
  return sql('import/copy', {
    into,
    time,
    source,
    columns: [...shared, ...(ours ? ['measurement_id'] : [])].join(', '),
    values: [...shared, ...(ours ? [MEASUREMENT_ID] : [])].join(', '),
    is_new: ours ? `measurement_uid NOT IN (${known}) AND NOT (\n${isKnownOtherwise}\n)` : '1',
  });
}

async function importTable(db: Database, source: SourceTable, request: ImportRequest): Promise<TableImport> {
  const { table, into, time, kind } = source;
  const { database, range, again } = request;
  const shared = await queryColumn<string>(db, sql('import/columns'), { into, database, table });
  if (shared.length === 0) return { table, found: false, days: 0, rows: 0, days_before: 0 };
  if (!shared.includes(time))
    throw new UsageError(`${database}.${table} is not one of OONI's tables: it has no ${time}`);

  const name = `\`${database}\`.${table}`;
  const wholeDays = daysOver(range);
  const days = await db.query<Day>(sql('import/days', { source: name, time }), { ...wholeDays });
  const recorded = await db.query<Day>(
    `SELECT toUnixTimestamp(day) AS day, n_rows FROM ledger_imports FINAL
     WHERE source_table = {table:String} AND source_database = {database:String}`,
    { table, database },
  );
  const done = new Map(recorded.map(({ day, n_rows }) => [day, n_rows]));
  const pending = days.filter(({ day, n_rows }) => again || done.get(day) !== n_rows);
  for (const { day, n_rows } of pending) {
    const row_version = await takeVersion(db);
    const inDay = { from: day, to: day + DAY };
    const { written } = await db.execute(copyStatement(source, name, shared), inDay);
    // The checksums are what tells detection of the new rows.
    if (kind === 'judgments')
      await checksumHours(written ? seeing(db, sees('count() > 0', `${into} WHERE ${IN_DAY}`), inDay) : db, inDay);
    await db.insert('ledger_imports', [{ source_table: table, source_database: database, day, n_rows, row_version }]);
    request.onDay(table, { day, n_rows });
  }
  const rows = sumBy(pending, ({ n_rows }) => n_rows);
  return { table, found: true, days: pending.length, rows, days_before: days.length - pending.length };
}

/** Copies OONI's rows inside the server, one table and day at a time. An interrupted import resumes where it stopped. */
export async function importDatabase(db: Database, request: ImportRequest): Promise<TableImport[]> {
  const { database, kinds } = request;
  if (!/^[\w-]+$/.test(database)) throw new UsageError("A database's name is letters, digits, hyphens and underscores");
  const { own } = await queryOne<{ own: string }>(db, 'SELECT currentDatabase() AS own');
  if (own === database) throw new UsageError(`${database} is oonipipe's own database. Name the one with OONI's tables`);
  const results: TableImport[] = [];
  for (const source of SOURCE_TABLES.filter(({ kind }) => kinds.includes(kind)))
    results.push(await importTable(db, source, request));
  if (results.some(({ found }) => found)) return results;
  throw new UsageError(
    `This user sees none of OONI's tables in ${database}. Check the name, and GRANT SELECT ON ${database}.* to the user`,
  );
}
