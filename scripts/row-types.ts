import type { Database } from '../functions/platform/database/database.js';
import { readMigrations } from '../functions/platform/database/migrate.js';

export interface Column {
  readonly table: string;
  readonly name: string;
  readonly type: string;
  readonly comment: string;
}

export function readColumns(db: Database): Promise<Column[]> {
  return db.query(
    'SELECT table, name, type, comment FROM system.columns WHERE database = currentDatabase() ORDER BY table, position',
  );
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

function interfaceOf(table: string, columns: readonly Column[]): string {
  const name = table.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
  const fields = columns.map((column) => `${column.name}: ${typeOf(column.type)};`).join('\n');
  // A time is read as ISO 8601 text. A DateTime, but not a DateTime64, may also be written as Unix seconds.
  return `export interface ${name}Row${/\bTime\b/.test(fields) ? '<Time = string>' : ''} {\n${fields}\n}\n`;
}

/** The TypeScript type of each table's rows, by path. Columns are declared in the migrations alone. */
export async function rowTypeFiles(db: Database): Promise<Map<string, string>> {
  const columns = await readColumns(db);
  const files = new Map<string, string>();
  for (const { name, statements } of readMigrations()) {
    // A later migration may have dropped some.
    const tables = statements
      .flatMap((statement) => /CREATE TABLE IF NOT EXISTS (\w+)/.exec(statement)?.[1] ?? [])
      .filter((table) => columns.some((column) => column.table === table));
    const interfaces = tables.map((table) =>
      interfaceOf(
        table,
        columns.filter((column) => column.table === table),
      ),
    );
    const header = '// Written by `npm run generate` from sql/migrations.\n';
    if (tables.length > 0) files.set(`functions/platform/rows/${name.slice(5)}.ts`, [header, ...interfaces].join('\n'));
  }
  return files;
}
