// Takes a manifest's inputs through the real pipeline.
import { createReadStream } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { adoptOverride } from '../../functions/ledger/overrides.js';
import { scopeOfFilter } from '../../functions/observations/listing/selection.js';
import { parseArchiveKey } from '../../functions/platform/archive-key.js';
import { sql } from '../../functions/platform/assets.js';
import { groupBy } from '../../functions/platform/collections.js';
import { type Database, takeVersion } from '../../functions/platform/database/database.js';
import { UsageError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import { ALL_TIME, HOUR, parseTime, stepsOf } from '../../functions/platform/time.js';
import { BATCHES_AT_ONCE } from '../../functions/platform/workflows.js';
import { exclude } from '../../functions/queries/exclusions.js';
import { ingestPool } from '../local/ingest-pool.js';
import { runWindow } from '../local/pipeline.js';
import { type Manifest, REFERENCE_TABLES, referenceFile } from './manifest.js';
import type { Sought } from './objects.js';

type Snapshots = Manifest['reference']['snapshots'];

async function loadReference(db: Database, snapshots: Snapshots, folder: string): Promise<void> {
  for (const { reference_set, snapshot_id } of snapshots) {
    for (const table of REFERENCE_TABLES[reference_set]) {
      const body = await buffer(createReadStream(join(folder, referenceFile(table, snapshot_id))).pipe(createGunzip()));
      await db.insertText({ table, format: 'JSONEachRow', body });
    }
  }
}

async function putInForce(db: Database, snapshots: Snapshots): Promise<void> {
  await db.command('TRUNCATE TABLE reference_snapshots');
  await db.insert('reference_snapshots', snapshots);
}

/** Each object is read as it was originally: with the same filter, and without later reference data. */
async function ingest(base: Services, { reference }: Manifest, found: readonly Sought[]): Promise<void> {
  for (const alike of groupBy(found, ({ object }) => JSON.stringify([object.filter, object.snapshots])).values()) {
    const [{ object }] = alike;
    await putInForce(
      base.db,
      reference.snapshots.filter(({ snapshot_id }) => object.snapshots.includes(snapshot_id)),
    );
    const services = { ...base, paths: alike.flatMap(({ path }) => path ?? []) };
    if (services.paths.length === 0) continue;
    const pool = ingestPool(services, Math.min(availableParallelism(), BATCHES_AT_ONCE));
    await runWindow(
      services,
      { tiers: [1], ...scopeOfFilter(object.filter ?? '') },
      { around: (step, event, run) => (step === 'Ingest' ? pool.ingest(event) : run()) },
    ).finally(() => pool.close());
  }
}

/** The value to store for an exclusion, if its subject is in this database. */
async function excludedValue(
  db: Database,
  { subject, value }: Manifest['exclusions'][number],
  found: readonly Sought[],
): Promise<string | undefined> {
  if (subject === 'probe')
    return (await db.query<{ value: string }>(sql('manifest/probe_of'), { measurement_id: value }))[0]?.value;
  if (subject !== 'object') return subject === 'network' ? value.replace(/^AS/, '') : value;
  const path = found.find(({ object }) => object.key === value)?.path;
  return path && (parseArchiveKey(path)?.key ?? path);
}

/** Restores the operators' choices and marks, and the record of which hours were complete. */
async function restoreChoices(db: Database, manifest: Manifest, found: readonly Sought[]): Promise<void> {
  const { reference, parameters, marks, listings, exclusions } = manifest;
  await putInForce(db, reference.snapshots);
  await db.insert('reference_pins', reference.pins);
  for (const override of parameters.overrides) await adoptOverride(db, override);
  for (const [table, rows] of Object.entries(marks)) await db.insert(table, rows);
  await db.command('TRUNCATE TABLE ledger_listings');
  for (const { from, to, ...place } of listings) {
    const hours = stepsOf({ from: parseTime(from), to: parseTime(to) }, HOUR);
    await db.insert(
      'ledger_listings',
      hours.map((arrival_hour) => ({ ...place, arrival_hour })),
    );
  }
  for (const each of exclusions) {
    const value = await excludedValue(db, each, found);
    const range = {
      from: each.since ? parseTime(each.since) : ALL_TIME.from,
      to: each.until ? parseTime(each.until) : ALL_TIME.to,
    };
    // An object that differs may hold nothing of the period. The figures then say so.
    if (value)
      await exclude(db, { ...each, value, range }, parseTime(each.excluded_at)).catch((error: unknown) =>
        error instanceof UsageError ? undefined : Promise.reject(error),
      );
  }
}

/** `folder` is the report's, with its reference data. The database must be empty. */
export async function rebuild(
  services: Services,
  manifest: Manifest,
  { folder, found }: { readonly folder: string; readonly found: readonly Sought[] },
): Promise<void> {
  const { db } = services;
  await loadReference(db, manifest.reference.snapshots, folder);
  await ingest(services, manifest, found);
  await restoreChoices(db, manifest, found);
  await runWindow(services, { tiers: [2, 3, 4, 5], alerts: false });
  // Other countries may have had newer data. The views read the newest hour from this row, and no later step runs.
  const [hour, row_version] = [parseTime(manifest.newest_hour), await takeVersion(db)];
  const later = await db.query('SELECT 1 FROM ledger_votes WHERE n_votes > 0 AND hour >= {hour:DateTime}', { hour });
  if (later.length === 0 && hour > 0) await db.insert('ledger_votes', [{ hour, n_votes: 1, row_version }]);
}
