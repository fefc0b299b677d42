// npm has no ClickHouse as old as the oldest that we support, so this one is asked what has come in since.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { OLDEST_CLICKHOUSE } from '../../../functions/platform/database/fitness.js';
import { NEWER_SETTINGS } from '../../../functions/platform/database/settings.js';
import { testServices } from '../../support/services.js';

const { db } = await testServices();
const source = ['sql', 'rules', 'functions']
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
  .filter((path) => /\.(sql|ts)$/.test(path))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');
const named = (pattern: RegExp) => new Set([...source.matchAll(pattern)].map(([, name]) => name));
const isNewer = (version: string) =>
  `arrayMap(part -> toUInt8OrZero(part), arraySlice(splitByChar('.', ${version}), 1, 2)) > [${OLDEST_CLICKHOUSE.replace('.', ', ')}]`;
const names = async (statement: string) => (await db.query<{ name: string }>(statement)).map(({ name }) => name);

it('calls no function that came later', async () => {
  const later = await names(`SELECT name FROM system.functions WHERE ${isNewer('introduced_in')}`);
  expect(later).toContain('toTime64');
  const called = named(/(?<![.\w])(\w+?)(?:If|Array|State|Merge)*\(/g);
  const ours = named(/\b(?:function|const) (\w+)/g);
  expect(later.filter((name) => called.has(name) && !ours.has(name))).toEqual([]);
});

it('names no setting that came later, but for those that a server is first asked about', async () => {
  const later = await names(`SELECT change.name AS name FROM system.settings_changes ARRAY JOIN changes AS change
    GROUP BY name HAVING min(${isNewer('version')})
      AND max(change.previous_value = change.new_value OR match(change.reason, '(?i)new.*setting|add|introduc'))`);
  expect(later).toContain('query_plan_join_swap_table');
  const set = named(/\b(\w+_\w+)(?: =|:) /g);
  expect(later.filter((name) => set.has(name) && !(name in NEWER_SETTINGS))).toEqual([]);
});
