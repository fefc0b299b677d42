import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../functions/platform/errors.js';
import type { Config } from '../functions/platform/config-schema.js';

const MIB = 2 ** 20;
/** The engine deletes a part that did not fit, so a disk that was full may show this much free space afterwards. */
const NEARLY_FULL = 64 * MIB;

const CAUSES: Partial<Record<string, string>> = {
  ENOSPC: 'its disk is full, with no space left',
  EDQUOT: 'the quota on its disk is used up',
  EROFS: 'its disk is read-only',
  EACCES: 'it is read-only for this user',
  EPERM: 'it is read-only for this user',
  EFBIG: 'the size of files is limited (see `ulimit -f`)',
};

function nearestFolder(path: string): string {
  return existsSync(path) ? path : nearestFolder(dirname(path));
}

/** Tries a write, and returns why the embedded database cannot be written. The engine's own errors are unclear or missing. */
export function writeFault({ url, data }: Config['clickhouse']): string | undefined {
  if (url) return undefined;
  const probe = join(nearestFolder(resolve(data)), `.oonipipe-probe-${process.pid}`);
  try {
    writeFileSync(probe, Buffer.alloc(MIB));
    return undefined;
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    return cause && `The database in ${data} cannot be written: ${cause}`;
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

/** A command's error message, prefixed with the state of the disk if that is the likely cause. */
export function blameDisk(error: unknown, clickhouse: Config['clickhouse']): unknown {
  if (clickhouse.url) return error;
  const { bavail, bsize } = statfsSync(nearestFolder(resolve(clickhouse.data)));
  const nearlyFull = `The disk of ${clickhouse.data} is nearly full, with ${Math.floor((bavail * bsize) / MIB)} MiB of space left`;
  const fault = writeFault(clickhouse) ?? (bavail * bsize < NEARLY_FULL ? nearlyFull : undefined);
  if (fault === undefined || messageOf(error) === fault) return error;
  return new Error(`${fault}. Mend that, and repeat the command.\n${messageOf(error)}`, { cause: error });
}
