import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { parseOrExplain } from '../platform/config.js';
import { messageOf } from '../platform/errors.js';
import type { Seconds } from '../platform/time.js';
import { type BackupStore, isOutOfReach } from './store.js';

export const MANIFESTS = 'manifests';
export const PIECES = 'tables';

/** Written last, so a backup exists only once all its pieces do. */
export const manifestSchema = z.object({
  format: z.literal(1),
  schema_version: z.int(),
  /** Whether `rows` is the number of lines in each file. Without this field, it is an estimate from before the export. */
  rows_are_exact: z.boolean().default(false),
  /** Earlier backups that hold what this one lacks, since its database had lost that and was not restored. */
  unrestored: z.array(z.string()).default([]),
  pieces: z.array(
    z.object({
      table: z.string(),
      file: z.string().regex(/^tables\/[\w.-]+$/),
      rows: z.int(),
      /** The file's seal when it was last verified. See `BackupStore.list`. */
      seal: z.string().optional(),
    }),
  ),
});

export type Manifest = z.output<typeof manifestSchema>;

/** Oldest first. */
export async function backupNames(store: BackupStore): Promise<string[]> {
  return [...(await store.list(MANIFESTS)).keys()].flatMap((file) => /([^/]+)\.json$/.exec(file)?.[1] ?? []).sort();
}

export async function readManifest(store: BackupStore, name: string): Promise<Manifest> {
  const written = await json(await store.read(`${MANIFESTS}/${name}.json`)).catch((cause: unknown) => {
    throw new Error(`The manifest of ${name} cannot be read: ${messageOf(cause)}. Choose another with --backup`, {
      cause,
    });
  });
  return parseOrExplain(manifestSchema, written, `The manifest of ${name}`);
}

/** Undefined if the manifest is damaged or of a newer format. A store that cannot be reached is still an error. */
export function manifestIfReadable(store: BackupStore, name: string): Promise<Manifest | undefined> {
  return readManifest(store, name).catch((error: unknown) => (isOutOfReach(error) ? Promise.reject(error) : undefined));
}

/** A backup is named by its time, like 20260118T055000.000Z. */
export function nameAt(time: Seconds): string {
  return new Date(time * 1000).toISOString().replace(/[-:]/g, '');
}

export const dayOf = (name: string): string => name.slice(0, 8);
