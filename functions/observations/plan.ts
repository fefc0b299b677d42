import { sumBy } from 'es-toolkit';
import { sql } from '../platform/assets.js';
import { takeVersion } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Scope } from '../platform/scope.js';
import type { Services } from '../platform/services.js';
import { splitIntoBatches } from './batches.js';
import { listArchive } from './listing/archive.js';
import { Buckets } from './listing/buckets.js';
import { listPaths } from './listing/paths.js';
import { type Listing, withoutTwins } from './listing/selection.js';
import { readHistory, recordObjects } from './store/history.js';

export interface PlanInput {
  readonly scope: Scope;
  readonly run_id: string;
  readonly round: number;
}

export interface Plan {
  readonly plan_id: string;
  readonly batches: number[];
  /** Objects in the scope. */
  readonly listed: number;
  /** Files in a folder that are hidden or are not measurements. */
  readonly skipped: number;
  /** Objects to read, in this round and later ones, and their size. */
  readonly pending: number;
  readonly bytes: number;
  /** Those that are left for later rounds. */
  readonly remaining: number;
}

async function list(scope: Scope, { paths, config, signal, now }: Services): Promise<Listing> {
  if (paths) return listPaths(paths, scope);
  const buckets = new Buckets(config.archive, signal);
  try {
    return await listArchive(buckets, scope, now());
  } finally {
    await buckets.close();
  }
}

/** Lists a scope, and splits the objects that need reading into batches. */
export async function planIngest({ scope, run_id, round }: PlanInput, services: Services): Promise<Plan> {
  const { db } = services;
  const version = await takeVersion(db);
  const { sources: all, covered, skipped } = await list(scope, services);
  const history = await readHistory(db, all);
  const sources = withoutTwins(all, (source) => history.settledBy(source, scope)?.status === 'damaged');
  // A run tries each object in only one round, so that one that keeps failing cannot keep the run going.
  const earlier =
    round > 0 ? await db.query<{ location: string }>(sql('observations/planned_before'), { run_id, round }) : [];
  const tried = new Set(earlier.map(({ location }) => location));
  const pending = sources.filter((source) => !tried.has(source.location) && !history.settledBy(source, scope));
  const batches = splitIntoBatches(pending);
  // A retry that finds other objects makes another plan, and does not mix with the first.
  const plan_id = digestOf([run_id, round, batches.map(digestOf)]);

  // Objects go in before the listing that covers them, so that an hour never looks complete and empty.
  await recordObjects(db, pending, version);
  await db.insert('ledger_listings', covered);
  const rows = batches.flatMap((objects, batch) =>
    objects.map((source) => ({ plan_id, batch, run_id, round, ...source })),
  );
  await db.insert('ledger_batches', rows);

  const bytes = sumBy(pending, ({ size }) => size);
  if (round === 0) services.progress({ stage: 'ingest', advance: 0, total: bytes });
  return {
    plan_id,
    batches: [...batches.keys()],
    listed: sources.length,
    skipped,
    pending: pending.length,
    bytes,
    remaining: pending.length - rows.length,
  };
}
