import { basename } from 'node:path';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { RejectedInputRow } from '../platform/rows/objects.js';

/** Says why the entry with this uid was rejected, if it was. Of its path, only the file's name is given. */
export async function explainRejection(db: Database, uid: string): Promise<string | undefined> {
  const [found] = uid === '' ? [] : await db.query<RejectedInputRow>(sql('analysis/rejection'), { uid });
  if (!found) return undefined;
  const { object_key, member, line, cause, detail } = found;
  return `${uid} was rejected as ${cause}, at ${basename(object_key)}${member && ` (${member})`} line ${line}: ${detail}`;
}
