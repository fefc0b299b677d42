import { format, resolveConfig } from 'prettier';
import { ruleSetOf } from '../functions/analysis/rule-set.js';
import type { Database } from '../functions/platform/database/database.js';
import { rowTypeFiles } from './row-types.js';
import { rulesPage } from './rules-page.js';
import { schemaFile } from './schema-file.js';
import { settingsPage } from './settings-page.js';
import { tablesPage } from './tables-page.js';

function ruleSetIdFile(): string {
  return `// Written by \`npm run generate\` from the scoring SQL. When this changes, every scored hour becomes stale.

/** The id of the shipped rule set: a hash of its conditions, then one of its weights and order. */
export const RULE_SET_ID = '${ruleSetOf().id}';
`;
}

/** Every file that is derived from other sources, formatted, by path. */
export async function generatedFiles(db: Database): Promise<Map<string, string>> {
  const files = new Map([
    ['docs/rules.md', rulesPage()],
    ['rules/rule-set-id.ts', ruleSetIdFile()],
    ['docs/configuration.md', settingsPage()],
    ['docs/tables.md', await tablesPage(db)],
    ...(await rowTypeFiles(db)),
  ]);
  for (const [filepath, text] of files) {
    files.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  }
  return files.set('sql/schema.sql', await schemaFile(db));
}
