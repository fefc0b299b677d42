import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Database } from '../../../functions/platform/database/database.js';
import { migrate, readMigrations } from '../../../functions/platform/database/migrate.js';
import { generatedFiles } from '../../../scripts/generated-files.js';
import { hasRealData, realData, testServices } from '../../support/services.js';

const schemaOf = (db: Database) =>
  db.query(
    `SELECT name, replaceAll(create_table_query, database, '') AS ddl FROM system.tables WHERE database = currentDatabase() ORDER BY name`,
  );

async function emptied() {
  const { db } = await testServices();
  for (const { name } of (await schemaOf(db)) as any[]) await db.command(`DROP TABLE ${name}`);
  return db;
}

const { db: migrated } = await testServices();

it('applies nothing the second time', async () => {
  expect(await migrate(migrated)).toEqual([]);
});

it('reaches the same schema when it is interrupted after every statement', async () => {
  const db = await emptied();
  const seen = new Set<string>();
  const interrupting: Database = {
    ...db,
    async command(statement) {
      await db.command(statement);
      if (seen.has(statement)) return;
      seen.add(statement);
      throw new Error('interrupted');
    },
  };
  while (
    await migrate(interrupting).then(
      () => false,
      ({ message }) => message === 'interrupted',
    )
  );
  expect(seen.size).toBe(readMigrations().flatMap(({ statements }) => statements).length);
  expect(await schemaOf(db)).toEqual(await schemaOf(migrated));
  expect(await migrate(db)).toEqual([]);
});

it('refuses a newer database and leaves it untouched', async () => {
  const db = await emptied();
  await db.command(readMigrations()[0]!.statements[0]!);
  await db.insert('schema_migrations', [{ version: 9999, name: 'future' }]);
  await expect(migrate(db)).rejects.toThrow(/schema version 9999, newer than/);
  expect(await schemaOf(db)).toHaveLength(1);
});

it('has generated files that are up to date', async () => {
  for (const [path, text] of await generatedFiles(migrated))
    expect(readFileSync(path, 'utf8'), `${path}: run npm run generate`).toBe(text);
});

it.skipIf(!hasRealData)("has every one of OONI's columns", async () => {
  const ours = await migrated.query<any>(
    `SELECT table || '\t' || name AS name FROM system.columns WHERE database = currentDatabase()`,
  );
  const theirs = readFileSync(join(realData, '../facts/columns.tsv'), 'utf8').trim().split('\n').slice(1);
  const names = new Set(ours.map(({ name }) => name));
  expect(theirs.map((line) => line.split('\t', 2).join('\t')).filter((name) => !names.has(name))).toEqual([]);
});

it('stores text with a lone surrogate, and a backslash before one, without failing the insert', async () => {
  await migrated.insert('reference_checks', [
    { reference_set: 'odd', outcome: 'refused', detail: 'a\ud800b \\ud800 😀' },
  ]);
  expect(await migrated.query('SELECT detail FROM reference_checks')).toEqual([{ detail: 'a\ufffdb \\ud800 😀' }]);
});
