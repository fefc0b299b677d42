import { groupBy, pascalCase } from 'es-toolkit';
import type { Database } from '../functions/platform/database/database.js';

/** The tables whose row types the code uses, by the file in `functions/platform/rows` that gets their types. */
const TYPED_TABLES = {
  alerts: ['alert_log'],
  analysis: ['analysis_web_measurement', 'analysis_history'],
  blocks: ['votes', 'event_detector_blocks', 'folded_blocks'],
  detection: ['event_detector_changepoints', 'folded_events', 'event_detector_weighings'],
  objects: ['ledger_listings', 'ledger_objects', 'ledger_batches', 'ledger_ingests', 'ledger_hours', 'rejected_input'],
  observations: ['measurements', 'measurement_uids', 'obs_web', 'obs_web_ctrl', 'obs_http_middlebox'],
  reference: ['reference_snapshots', 'fingerprints_dns_snapshots', 'citizenlab_snapshots'],
};

export interface Column {
  readonly table: string;
  readonly name: string;
  readonly type: string;
  readonly comment: string;
}

/** By table. */
export async function readColumns(db: Database): Promise<Record<string, Column[]>> {
  const columns = await db.query<Column>(
    'SELECT table, name, type, comment FROM system.columns WHERE database = currentDatabase() ORDER BY table, position',
  );
  return groupBy(columns, ({ table }) => table);
}

function typeOf(type: string): string {
  const [, outer = type, inner = ''] = /^(\w+)\((.*)\)$/s.exec(type) ?? [];
  if (outer === 'LowCardinality') return typeOf(inner);
  if (outer === 'Nullable') return `${typeOf(inner)} | null`;
  if (outer === 'Array') return `(${typeOf(inner)})[]`;
  if (outer === 'Map') return `Record<string, ${typeOf(inner.slice(inner.indexOf(',') + 1).trim())}>`;
  if (outer === 'Tuple') return 'unknown';
  if (outer === 'Bool') return 'boolean';
  if (outer.startsWith('Enum')) return (inner.match(/'[^']*'/g) ?? []).join(' | ');
  if (outer.startsWith('DateTime')) return 'Time';
  return /^(U?Int(8|16|32|64)$|Float)/.test(outer) ? 'number' : 'string';
}

function interfaceOf(table: string, columns: readonly Column[] = []): string {
  const fields = columns.map((column) => `${column.name}: ${typeOf(column.type)};`).join('\n');
  // A time is read as ISO 8601 text. A DateTime, but not a DateTime64, may also be written as Unix seconds.
  return `export interface ${pascalCase(table)}Row${/\bTime\b/.test(fields) ? '<Time = string>' : ''} {\n${fields}\n}\n`;
}

/** The files of row types, by path. Columns are declared in the migrations alone. */
export async function rowTypeFiles(db: Database): Promise<[path: string, text: string][]> {
  const columns = await readColumns(db);
  const header = '// Written by `npm run generate` from sql/migrations.\n';
  return Object.entries(TYPED_TABLES).map(([name, tables]) => [
    `functions/platform/rows/${name}.ts`,
    [header, ...tables.map((table) => interfaceOf(table, columns[table]))].join('\n'),
  ]);
}
