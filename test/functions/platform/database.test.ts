import { expect, it } from 'vitest';
import { isTransient } from '../../../functions/platform/errors.js';
import { testServices } from '../../support/services.js';

const { db } = await testServices();

it('inserts bytes with settings of their own, and tells a refusal worth a retry from bad rows', async () => {
  await db.command(
    'CREATE TABLE few (n UInt8, text String) ENGINE = MergeTree ORDER BY n SETTINGS parts_to_throw_insert = 1',
  );
  const insert = (text: string) =>
    db.insertText({
      table: 'few',
      format: 'TabSeparated',
      columns: ['text', 'n'],
      body: Buffer.from(text),
      settings: { input_format_tsv_skip_first_lines: 1 },
    });
  expect(await insert('title\né\tmany\n').catch(isTransient)).toBe(false);
  await insert('title\né\t1\n');
  expect(await insert('title\né\t2\n').catch(isTransient)).toBe(true);
  expect(await db.query("SELECT *, getSetting('input_format_tsv_skip_first_lines') AS kept FROM few")).toEqual([
    { n: 1, text: 'é', kept: 0 },
  ]);
});
