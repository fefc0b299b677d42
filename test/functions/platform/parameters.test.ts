import { TupleParam } from '@clickhouse/client';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sees, seeing } from '../../../functions/platform/database/visibility.js';
import { testServices } from '../../support/services.js';

const { db } = await testServices();
const hostnames = Array.from({ length: 30_000 }, (_, n) => `site-${n}.example.org`);

it('gives the same values whether a parameter is small or too large for a URL', async () => {
  const awkward = fc.constantFrom("'", '\\', '\n', '\r', '\t', '*/', '--', '{n:UInt8}', '$&', 'é😀', '\\N', ';');
  const text = fc.array(fc.oneof(awkward, fc.string())).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(text), text, fc.constantFrom('', 'x'.repeat(9000)), async (some, one, padding) => {
      const params = { list: [...some, padding], one: one + padding, n: 1 };
      const statement = 'SELECT {list:Array(String)} AS list, {one:String} AS one, {n:UInt8} AS n';
      expect(await db.query(statement, params)).toEqual([params]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('takes lists of tens of thousands in queries and commands', async () => {
  const params = { hostnames, hours: hostnames.map((_, n) => 1_700_000_000 + n * 3600) };
  await db.command(
    'CREATE TABLE sites ENGINE = MergeTree ORDER BY name AS SELECT arrayJoin({hostnames:Array(String)}) AS name',
    params,
  );
  const statement = `SELECT count() AS n FROM sites
    WHERE name IN {hostnames:Array(String)} AND toDateTime(1700003600) IN {hours:Array(UInt32)}`;
  expect(await db.query(statement, params)).toEqual([{ n: hostnames.length }]);
  const keys = hostnames.map((name, n) => new TupleParam([name, n]));
  expect(await db.query('SELECT {keys:Array(Tuple(String, UInt32))}[-1] AS last', { keys })).toEqual([
    { last: ['site-29999.example.org', 29_999] },
  ]);
});

it('holds a statement back until it sees the rows that it expects', async () => {
  await db.command('CREATE TABLE late (n UInt8) ENGINE = MergeTree ORDER BY n');
  const read = seeing(db, sees('count() = {written:UInt8}', 'late'), { written: 2 }).query('SELECT n FROM late');
  await db.insert('late', [{ n: 1 }]);
  await db.insert('late', [{ n: 2 }]);
  expect(await read).toHaveLength(2);
});
