import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openMigrated } from '../functions/platform/database/migrate.js';
import { generatedFiles } from './generated-files.js';

const data = mkdtempSync(join(tmpdir(), 'oonipipe-generate-'));
const { db } = await openMigrated({ data });
try {
  for (const [path, text] of await generatedFiles(db)) writeFileSync(path, text);
} finally {
  await db.close();
  rmSync(data, { recursive: true });
}
