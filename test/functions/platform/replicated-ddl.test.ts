// No replicated server can run here, so ClickHouse parses each migration and its syntax tree is held to that engine's rules.
import { expect, it } from 'vitest';
import { readMigrations } from '../../../functions/platform/database/migrate.js';
import { testServices } from '../../support/services.js';

const { db } = await testServices();

/** Each replica applies these by itself. The others go through the table's log in Keeper. */
const LOCAL = /^(COMMENT_COLUMN|MODIFY_COMMENT|MODIFY_SETTING|RESET_SETTING)$/;
const MUTATION = /^(UPDATE|DELETE|MATERIALIZE_\w+|APPLY_DELETED_MASK)$/;
const PARTITION = /PARTITION|FREEZE/;
const kindOf = (command: string) => [LOCAL, MUTATION, PARTITION].findIndex((kind) => kind.test(command));

interface Node {
  depth: number;
  label: string;
}

async function treeOf(statement: string): Promise<Node[]> {
  const lines = await db.query<{ explain: string }>(`EXPLAIN AST ${statement}`);
  return lines.map(({ explain }) => ({ depth: explain.search(/\S/), label: explain.trim() }));
}

/** Why a database with the engine `Replicated` would refuse the statement, if it would. */
async function refusalOf(statement: string) {
  const tree = await treeOf(statement);
  const has = (label: RegExp, depth?: number) =>
    tree.some((node) => label.test(node.label) && (depth ?? node.depth) === node.depth);
  const commands = tree.flatMap(({ label }, index) => {
    const command = /^AlterCommand (\w+)/.exec(label)?.[1];
    // A column of which nothing but the comment is given: the declaration's one child is a literal.
    const isComment =
      /\(children 1\)/.test(tree[index + 1]?.label ?? '') && /^Literal/.test(tree[index + 2]?.label ?? '');
    return command === 'MODIFY_COLUMN' && isComment ? 'COMMENT_COLUMN' : (command ?? []);
  });
  if (new Set(commands.map(kindOf)).size > 1) return 'mixes kinds of ALTER: give each kind a statement of its own';
  const isMutation = commands.some((command) => MUTATION.test(command)) || has(/^(Delete|Update)Query/, 0);
  if (isMutation && has(/^Subquery|^Function (now|now64|today|rand\w*|generateUUID\w*) /))
    return 'is a mutation that could give each replica other rows';
  if (has(/^CreateQuery/, 0) && has(/^Storage definition/, 1) && has(/^SelectWithUnionQuery/, 1))
    return 'fills a table as it creates it: use INSERT for the rows';
  if (has(/^Rename/, 0) && tree.filter(({ label }) => label.startsWith('Identifier')).length > 2)
    return 'renames several tables at once';
  return undefined;
}

it.each([
  ["ALTER TABLE t ADD COLUMN a UInt8, COMMENT COLUMN b 'b'", /mixes/],
  ["ALTER TABLE t ADD COLUMN a UInt8, MODIFY COLUMN b COMMENT 'b'", /mixes/],
  ["ALTER TABLE t DROP COLUMN a, MODIFY COMMENT 't'", /mixes/],
  ['ALTER TABLE t ADD INDEX i a TYPE minmax, MODIFY SETTING index_granularity = 1', /mixes/],
  ['ALTER TABLE t ADD INDEX i a TYPE minmax, MATERIALIZE INDEX i', /mixes/],
  ['ALTER TABLE t DROP PARTITION 1, DELETE WHERE a', /mixes/],
  ['ALTER TABLE t DELETE WHERE a IN (SELECT a FROM u)', /mutation/],
  ['ALTER TABLE t UPDATE a = now() WHERE 1', /mutation/],
  ['CREATE TABLE t ENGINE = MergeTree ORDER BY a AS SELECT 1 AS a', /fills/],
  ['RENAME TABLE a TO b, c TO d', /renames/],
  ["ALTER TABLE t ADD COLUMN a UInt8 COMMENT 'a', MODIFY COLUMN b CODEC(LZ4), DROP COLUMN c", /^$/],
  ["ALTER TABLE t COMMENT COLUMN a 'a', MODIFY COMMENT 't'", /^$/],
  ['RENAME TABLE a TO b', /^$/],
])('knows what becomes of %s', async (statement, expected) => {
  expect((await refusalOf(statement)) ?? '').toMatch(expected);
});

it('leaves no table with the forced merges that stick on one partition of a replica of 24.8', async () => {
  const sticking = `SELECT name FROM system.tables
    WHERE database = currentDatabase() AND position(engine_full, 'min_age_to_force_merge_on_partition_only') > 0`;
  expect(await db.query(sticking)).toEqual([]);
});

it('finds no statement in the migrations that a Replicated database refuses', async () => {
  const refused = [];
  for (const { name, statements } of readMigrations()) {
    for (const [index, statement] of statements.entries()) {
      const refusal = await refusalOf(statement);
      if (refusal) refused.push(`Statement ${index + 1} of ${name} ${refusal}`);
    }
  }
  expect(refused).toEqual([]);
});
