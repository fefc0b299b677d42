import { format, resolveConfig } from 'prettier';
import type { Database } from '../functions/platform/database/database.js';
import { rowTypeFiles } from './row-types.js';

/** Every file that is derived from other sources, formatted, by path. */
export async function generatedFiles(db: Database): Promise<Map<string, string>> {
  const files = new Map([...(await rowTypeFiles(db))]);
  for (const [filepath, text] of files) {
    files.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  }
  return files;
}
