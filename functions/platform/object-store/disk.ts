import { type BigIntStats, closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../errors.js';
import type { ListedObject, OpenObject } from './object.js';

const CHUNK_BYTES = 512 * 1024;

/** The time of the last change counts too, since a copy can keep the size and the time of modification. */
function etagOf({ size, mtimeNs, ctimeNs }: BigIntStats): string {
  return [size, mtimeNs, ctimeNs].map((part) => part.toString(36)).join('-');
}

export interface FileListing {
  readonly isFolder: boolean;
  readonly files: ListedObject[];
  /** Hidden entries, broken links and whatever is neither a file nor a folder. */
  readonly skipped: number;
}

/** The file at an absolute path, or all the files under it, in order. Links are followed. */
export function listFiles(root: string): FileListing {
  const files: ListedObject[] = [];
  const visited = new Set<string>();
  let skipped = 0;

  function visit(path: string): void {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats?.isFile()) files.push({ key: path, etag: etagOf(stats), size: Number(stats.size) });
    else if (!stats?.isDirectory()) skipped++;
    else if (!visited.has(`${stats.dev} ${stats.ino}`)) {
      visited.add(`${stats.dev} ${stats.ino}`);
      for (const name of readdirSync(path).sort()) {
        if (name.startsWith('.')) skipped++;
        else visit(join(path, name));
      }
    }
  }

  visit(root);
  if (visited.size === 0 && files.length === 0) throw new UsageError(`There is no file or folder at ${root}`);
  return { isFolder: visited.size > 0, files, skipped };
}

/**
 * Opens a file. What is appended afterwards is left for the next run, which sees another ETag. The calls block, since
 * tier 1 has threads of its own, and for a small file the trips to Node's thread pool cost more than the reading.
 */
export async function openFile(path: string): Promise<OpenObject> {
  const file = openSync(path, 'r');
  const stats = fstatSync(file, { bigint: true });
  const size = Number(stats.size);
  return {
    etag: etagOf(stats),
    size,
    async *read() {
      for (let position = 0; position < size;) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
        const bytesRead = readSync(file, buffer, { position });
        if (bytesRead === 0) return;
        position += bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
    },
    close: async () => closeSync(file),
  };
}
