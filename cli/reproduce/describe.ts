// Writes a report's manifest, and a copy of the reference data, which could not be fetched again in the same state.
import { createWriteStream, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Content } from '../../functions/api/report/content.js';
import { REPORT_FILES } from '../../functions/api/report/files.js';
import { windowsOf } from '../../functions/ledger/calendar.js';
import { readParameters } from '../../functions/ledger/parameters.js';
import { excludedSql } from '../../functions/ledger/set-aside.js';
import { parseArchiveKey } from '../../functions/platform/archive-key.js';
import { packageVersion, sql } from '../../functions/platform/assets.js';
import { compare, groupBy, setOf } from '../../functions/platform/collections.js';
import { type Database, type Params, queryOne } from '../../functions/platform/database/database.js';
import type { Services } from '../../functions/platform/services.js';
import { ALL_TIME, fromIso, HOUR, toIso } from '../../functions/platform/time.js';
import { listExclusions } from '../../functions/queries/exclusions.js';
import { figuresOf } from './figures.js';
import {
  checksumOf,
  type ListedObject,
  type Manifest,
  MANIFEST_FILE,
  MOST_OBJECTS,
  REFERENCE_TABLES,
  referenceFile,
} from './manifest.js';

interface Read {
  readonly object_key: string;
  readonly etag: string;
  readonly sha256: string;
  readonly size: number;
  readonly filter: string;
  readonly snapshots: string[];
  readonly is_archived: number;
  readonly is_own: number;
  readonly n_all: number;
}

/** Manifests are published, and a local path could identify the author. */
const publicKeyOf = (object_key: string): string => parseArchiveKey(object_key)?.key ?? basename(object_key);

/** The report's period, and in `since` and `until` the days on which detection compared its blocks with other countries. */
function paramsOf({ probe_cc, range, blocks }: Content): Params {
  const { from: since, to: until } = windowsOf({
    from: blocks.reduce((first, { started_at }) => Math.min(first, fromIso(started_at)), range.from),
    to: blocks.reduce((last, block) => Math.max(last, fromIso(block.last_measured_at) + HOUR), range.to),
  });
  return { probe_cc, ...range, since, until };
}

function objectOf({ object_key, etag, sha256, size, filter, snapshots, is_archived, is_own }: Read): ListedObject {
  return {
    ...{ key: publicKeyOf(object_key), size },
    ...(is_archived ? { etag } : sha256 && { sha256 }),
    ...(filter && { filter }),
    snapshots,
    ...(!is_own && { is_abroad: true }),
  };
}

/**
 * Detection depends on when each fingerprint was added, so all fingerprint snapshots are needed. Pages use the current ones.
 */
async function referenceOf(db: Database, objects: readonly ListedObject[]): Promise<Manifest['reference']> {
  const all = await db.query<Manifest['reference']['snapshots'][number]>(
    'SELECT reference_set, snapshot_id, valid_from, revision FROM reference_snapshots FINAL ORDER BY reference_set, valid_from',
  );
  const used = new Set(objects.flatMap(({ snapshots }) => snapshots));
  const snapshots = [...groupBy(all, ({ reference_set }) => reference_set)].flatMap(([set, own]) =>
    own.filter(
      (each) => set === 'fingerprints' || used.has(each.snapshot_id) || (each === own.at(-1) && set !== 'netinfo'),
    ),
  );
  const pins = await db.query<Manifest['reference']['pins'][number]>(
    'SELECT reference_set, start_hour, snapshot_id FROM reference_pins FINAL ORDER BY reference_set, start_hour',
  );
  return { snapshots, pins };
}

/** Only the names of the networks in the report are saved. */
async function saveReference(
  db: Database,
  reference: Manifest['reference'],
  content: Content,
  out: string,
): Promise<string[]> {
  const asns = setOf([
    ...content.by.network.map(({ key }) => Number(key)),
    ...content.blocks.map((each) => each.probe_asn),
  ]);
  const names = new Set<string>();
  for (const { reference_set, snapshot_id } of reference.snapshots) {
    for (const table of REFERENCE_TABLES[reference_set]) {
      const name = referenceFile(table, snapshot_id);
      if (names.has(name)) continue;
      names.add(name);
      const only = reference_set === 'asnmeta' ? 'AND asn IN {asns:Array(UInt32)}' : '';
      const statement = `SELECT * FROM ${table} FINAL WHERE snapshot_id = {snapshot_id:String} ${only} ORDER BY ALL`;
      mkdirSync(dirname(join(out, name)), { recursive: true });
      const rows = await db.raw(statement, 'JSONEachRow', { snapshot_id, asns });
      await pipeline(rows, createGzip(), createWriteStream(join(out, name)));
    }
  }
  return [...names];
}

/** A probe's id is never published. The id of one of its measurements is enough to find it again. */
async function exclusionsOf(db: Database, probe_cc: string): Promise<Manifest['exclusions']> {
  const inForce = (await listExclusions(db)).filter(
    (each) => each.withdrawn_at === null && ['', probe_cc].includes(each.probe_cc),
  );
  const excluded = excludedSql({ among: 'measurements', which: 'exclusion_id = {exclusion_id:String}' });
  const exclusions: Manifest['exclusions'] = [];
  for (const { exclusion_id, withdrawn_at: _, ...each } of inForce) {
    const params = { exclusion_id, ...ALL_TIME };
    const value =
      each.subject === 'probe'
        ? (await queryOne<{ id: string }>(db, `SELECT min(measurement_id) AS id FROM (\n${excluded}\n)`, params)).id
        : each.subject === 'object'
          ? publicKeyOf(each.value)
          : each.value;
    exclusions.push({ ...each, value });
  }
  return exclusions;
}

/** Only the latest mark of each, and only its public part. */
function marksIn(db: Database, table: string, params: Params): Promise<Record<string, unknown>[]> {
  const id = table.replace('marks', 'id');
  return db.query(
    `SELECT * EXCEPT (author, private_note) FROM ${table} WHERE probe_cc = {probe_cc:String} AND started_at < {to:DateTime}
     ORDER BY ${id}, marked_at DESC LIMIT 1 BY ${id}`,
    params,
  );
}

/** One line for each object, so that a long manifest can still be read, searched and compared. */
function textOf({ objects, ...rest }: Manifest): string {
  const lines = objects.map((object) => `\n  ${JSON.stringify(object)}`);
  return `${JSON.stringify(rest, null, 1).slice(0, -2)},\n "objects": [${lines.join(',')}\n ]\n}\n`;
}

/** The report's own files must be in the folder already. */
export async function writeManifest({ db, config }: Services, content: Content, out: string): Promise<void> {
  const { probe_cc, range } = content;
  const params = paramsOf(content);
  const reads = await db.query<Read>(sql('manifest/objects'), { ...params, limit: MOST_OBJECTS });
  const objects = reads.map(objectOf).sort((a, b) => compare(a.key, b.key));
  const reference = await referenceOf(db, objects);
  const names = [...Object.keys(REPORT_FILES), ...(await saveReference(db, reference, content, out))];
  const files: Manifest['files'] = {};
  for (const name of names) files[name] = await checksumOf(join(out, name));
  const { newest_hour, imported_rows } = await queryOne<{ newest_hour: string; imported_rows: number }>(
    db,
    sql('manifest/extent'),
    params,
  );
  const { overrides, ...parameters } = await readParameters(db);
  const manifest: Manifest = {
    manifest_version: 1,
    version: packageVersion(),
    report: { probe_cc, from: toIso(range.from), to: toIso(range.to), dashboard_url: config.alerts.dashboard_url },
    parameters: { ...parameters, overrides: [...overrides] },
    left_out: {
      objects: (reads[0]?.n_all ?? 0) - reads.length,
      imported_rows,
      undetected_days: content.n_undetected_days,
    },
    newest_hour,
    reference,
    listings: await db.query(sql('manifest/listings'), params),
    exclusions: await exclusionsOf(db, probe_cc),
    marks: {
      event_marks: await marksIn(db, 'event_marks', params),
      block_marks: await marksIn(db, 'block_marks', params),
    },
    files,
    figures: figuresOf(content),
    objects,
  };
  writeFileSync(join(out, MANIFEST_FILE), textOf(manifest));
}
