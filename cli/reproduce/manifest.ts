// The schema of a report's manifest.json. The file is untrusted, so every field that names a file is validated.
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { thresholdsSchema } from '../../functions/ledger/overrides.js';
import { REFERENCE_SETS, type ReferenceSet } from '../../functions/ledger/snapshots.js';
import { parseOrExplain } from '../../functions/platform/config.js';
import { countrySchema } from '../../functions/platform/config-schema.js';
import { messageOf, UsageError } from '../../functions/platform/errors.js';
import { ALL_TIME, timeSchema } from '../../functions/platform/time.js';
import { SUBJECTS } from '../../functions/queries/exclusions.js';

export const MANIFEST_FILE = 'manifest.json';
/** A year of a busy country. At about 300 bytes each, that is 30 MB. */
export const MOST_OBJECTS = 100_000;
const MOST_BYTES = 200_000_000;

/** The tables that hold the rows of each set's snapshots. */
export const REFERENCE_TABLES: Readonly<Record<ReferenceSet, readonly string[]>> = {
  fingerprints: ['fingerprints_dns_snapshots', 'fingerprints_http_snapshots'],
  test_lists: ['citizenlab_snapshots'],
  asnmeta: ['asnmeta_snapshots'],
  netinfo: ['netinfo_snapshots'],
};

export const referenceFile = (table: string, snapshot_id: string): string =>
  `reference/${table.replace('_snapshots', '')}-${snapshot_id}.jsonl.gz`;

const string = z.string();
const snapshotId = string.regex(/^\w+$/);
const relativePath = string.refine(
  (path) => path.split('/').every((name) => /^[^\\\0]+$/.test(name) && !/^\.\.?$/.test(name)),
  'must be a path within a folder',
);
const time = string.refine((text) => timeSchema.safeParse(text).success, 'is no time');
const seconds = z.int().min(ALL_TIME.from).max(ALL_TIME.to);
const rows = z.array(z.record(string, z.unknown()));

const objectSchema = z.object({
  /** As in the archive; for a file that has no such key, its name. */
  key: relativePath,
  size: z.int(),
  /** Of a file. */
  sha256: string.optional(),
  /** Of an object that was read from S3. */
  etag: string.optional(),
  /** The part of it that was read, if not all. */
  filter: string.optional(),
  /** The reference snapshots with which it was read. */
  snapshots: z.array(snapshotId),
  /** It holds only other countries, with which detection compares. */
  is_abroad: z.literal(true).optional(),
});

const manifestSchema = z.object({
  manifest_version: z.literal(1, 'is not 1. A newer oonipipe made it'),
  version: string,
  report: z.object({ probe_cc: countrySchema, from: time, to: time, dashboard_url: z.url().optional() }),
  parameters: z.looseObject({
    overrides: z.array(z.object({ from: seconds, to: seconds, thresholds: thresholdsSchema })),
  }),
  /** Inputs of the report that cannot be rebuilt from `objects`. */
  left_out: z.object({ objects: z.int(), imported_rows: z.int(), undetected_days: z.int() }),
  /** The newest hour of any data, which decides whether a block counts as unmeasured. */
  newest_hour: time,
  reference: z.object({
    snapshots: z.array(
      z.object({
        reference_set: z.enum(REFERENCE_SETS),
        snapshot_id: snapshotId,
        valid_from: time,
        revision: string,
      }),
    ),
    pins: z.array(z.object({ reference_set: z.enum(REFERENCE_SETS), start_hour: time, snapshot_id: snapshotId })),
  }),
  listings: z.array(z.object({ probe_cc: string, test_name: string, from: time, to: time })),
  exclusions: z.array(
    z.object({
      subject: z.enum(SUBJECTS),
      /** For a probe, the id of one of its measurements. */
      value: string,
      probe_cc: string,
      since: time.nullable(),
      until: time.nullable(),
      reason: string,
      excluded_at: time,
    }),
  ),
  marks: z.object({ event_marks: rows, block_marks: rows }),
  /** The SHA-256 of each other file of the folder. */
  files: z.record(relativePath, string),
  figures: z.record(string, z.record(string, z.unknown())),
  objects: z.array(objectSchema).max(MOST_OBJECTS),
});

export type Manifest = z.output<typeof manifestSchema>;
export type ListedObject = z.output<typeof objectSchema>;

export async function checksumOf(path: string, algorithm = 'sha256'): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** The manifest at a path, which may also be its folder. */
export function readManifest(given: string): { manifest: Manifest; path: string } {
  const path = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? join(given, MANIFEST_FILE) : given;
  let json: unknown;
  try {
    if (statSync(path).size > MOST_BYTES) throw new Error(`it is larger than ${MOST_BYTES / 1e6} MB`);
    json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UsageError(`Cannot read ${path} as a manifest: ${messageOf(error)}`);
  }
  if (!z.object({ manifest_version: z.number() }).safeParse(json).success)
    throw new UsageError(`${path} is no manifest of a report: it has no manifest_version`);
  return { manifest: parseOrExplain(manifestSchema, json, path), path };
}
