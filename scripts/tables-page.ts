import { upperFirst } from 'es-toolkit';
import type { Database } from '../functions/platform/database/database.js';
import { readMigrations } from '../functions/platform/database/migrate.js';
import { type Column, readColumns } from './row-types.js';

const INTRODUCTION = `# Tables

<!-- Written by \`npm run generate\` from sql/migrations. -->

Names and columns are a superset of those of OONI's v5 pipeline; [Moving from OONI's tables](from-ooni.md) has the
differences. Times are UTC.

**Read with \`FINAL\`.** A row that is written again gets a higher \`row_version\`, and one that is no longer produced gets
a tombstone (\`is_deleted\`). Until parts merge, a query without \`FINAL\` sees both. The views, the API and
\`oonipipe sql\` apply it for you; from another client, add it or set \`final = 1\`.

\`probe_id\` and \`session_id\` serve to count observers. Do not publish them.
`;

interface Table {
  readonly name: string;
  readonly comment: string;
  readonly sorting_key: string;
}

/** The type as a reader needs it: how values are stored is left out. */
function shortType(type: string): string {
  const plain = type.replace(/\s+/g, ' ').replace(/ = -?\d+|, 'UTC'|\('UTC'\)/g, '');
  return plain.replace(/LowCardinality\((Nullable\(\w+\)|\w+)\)/g, '$1');
}

function sectionOf({ name, comment, sorting_key }: Table, columns: readonly Column[] = []): string {
  const summary = sorting_key ? `${comment}. Sorted by \`${sorting_key}\`.` : `A view. ${comment && `${comment}.`}`;
  const rows = columns.map((column) => `| \`${column.name}\` | \`${shortType(column.type)}\` | ${column.comment} |`);
  // Padded to the width of its longest cell, a table would be unreadable as text.
  return [
    `### \`${name}\``,
    '',
    summary,
    '',
    '<!-- prettier-ignore -->',
    '| Column | Type | Note |',
    '|-|-|-|',
    ...rows,
    '',
  ].join('\n');
}

export async function tablesPage(db: Database): Promise<string> {
  const columns = await readColumns(db);
  const tables = await db.query<Table>(
    'SELECT name, comment, sorting_key FROM system.tables WHERE database = currentDatabase()',
  );
  const parts = readMigrations().flatMap(({ name, statements }) => {
    const created = statements.map((statement) => /CREATE (?:TABLE|VIEW) IF NOT EXISTS (\w+)/.exec(statement)?.[1]);
    const sections = created
      .flatMap((wanted) => tables.filter((table) => table.name === wanted))
      .map((table) => sectionOf(table, columns[table.name]));
    if (sections.length === 0) return [];
    return [`## ${upperFirst(name.slice(5))}\n`, ...sections];
  });
  return [INTRODUCTION, ...parts].join('\n');
}
