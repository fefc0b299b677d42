import { type Database, queryOne } from '../functions/platform/database/database.js';
import { schemaHeader } from '../functions/platform/database/migrate.js';

/** The tables and views of a migrated database, as statements that make them in any other. */
export async function schemaFile(db: Database): Promise<string> {
  const { name } = await queryOne<{ name: string }>(db, 'SELECT currentDatabase() AS name');
  const tables = await db.query<{ statement: string }>(
    `SELECT formatQuery(create_table_query) AS statement FROM system.tables WHERE database = currentDatabase()
     ORDER BY endsWith(engine, 'View'), name`,
  );
  const statements = tables.map(({ statement }) =>
    statement.replaceAll(`${name}.`, '').replace(/^CREATE [A-Z ]*?(TABLE|VIEW)/, '$& IF NOT EXISTS'),
  );
  return `${schemaHeader()}\n\n${statements.join(';\n\n')};\n`;
}
