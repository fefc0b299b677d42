import type { Database } from '../functions/platform/database/database.js';

/** The type of `probe_id`, which is OONI's. It has no null, so a missing id is 64 zero bytes. */
const ID_TYPE = 'FixedString(64)';

/** What may follow a query but cannot stand inside brackets. */
const ENDING = /(\s+FORMAT\s+(?!ASC\b|DESC\b)\w+(\s+SETTINGS\s[^;]*)?)?(?:[\s;]|--[^\n']*$)*$/i;

const quoted = (name: string): string => `\`${name.replace(/[\\`]/g, '\\$&')}\``;

/** Rewrites a query to return null for a missing probe id, so that readers do not count all missing ids as one probe. */
export async function withNullIds(db: Database, statement: string): Promise<string> {
  if (!/^(?:\s|--.*\n)*(?:SELECT\b|WITH\b|FROM\b|\()/i.test(statement)) return statement;
  const ending = ENDING.exec(statement)?.[0] ?? '';
  const query = `(\n${statement.slice(0, statement.length - ending.length)}\n)`;
  // An invalid statement is left as it is, and reports its own error when it is run.
  const columns = await db.query<{ name: string; type: string }>(`DESCRIBE ${query}`).catch(() => []);
  const ids = columns.filter(({ type }) => type === ID_TYPE).map(({ name }) => quoted(name));
  if (ids.length === 0) return statement;
  return `SELECT * REPLACE (${ids.map((id) => `nullIf(toString(${id}), '') AS ${id}`).join(', ')}) FROM ${query}${ending}`;
}
