import { createHash } from 'node:crypto';
import { chunk, sumBy } from 'es-toolkit';
import type { ReferenceSet } from '../ledger/snapshots.js';
import { sql } from '../platform/assets.js';
import type { Config } from '../platform/config-schema.js';
import { type Database, takeVersion } from '../platform/database/database.js';
import { messageOf, UsageError } from '../platform/errors.js';
import type { ReferenceSnapshotsRow } from '../platform/rows/reference.js';
import type { Services } from '../platform/services.js';
import type { Seconds } from '../platform/time.js';
import { checkChange } from './change-limits.js';
import { fingerprintCandidates } from './fingerprints.js';
import { asnmetaCandidates, netinfoCandidates } from './netinfo.js';
import { type Overlay, withNewOverlay, withOverlay } from './overlay.js';
import { type Candidate, type Content, ReferenceRefused } from './revision.js';
import { openSource, type Source } from './sources.js';
import { testListCandidates } from './test-lists.js';

interface SetDefinition {
  readonly setting: 'fingerprints' | 'test_lists' | 'netinfo';
  candidates(source: Source, config: Config['reference']): Promise<Candidate[]>;
}

const SETS: Readonly<Record<ReferenceSet, SetDefinition>> = {
  fingerprints: { setting: 'fingerprints', candidates: fingerprintCandidates },
  test_lists: { setting: 'test_lists', candidates: testListCandidates },
  asnmeta: { setting: 'netinfo', candidates: asnmetaCandidates },
  netinfo: { setting: 'netinfo', candidates: (source, config) => netinfoCandidates(source, config.netinfo_files) },
};

const ID_LENGTH = 16;
const ROWS_PER_INSERT = 50_000;
/** No further file is begun with less time than this left. */
const SECONDS_PER_FILE = 120;

export interface UpdateOptions {
  readonly set: ReferenceSet;
  /** Default: the configured source. */
  readonly source?: string;
  /** From when the snapshot holds. Default: now. */
  readonly asOf?: Seconds;
  /** Accepts a change of any size. Default: false. */
  readonly force?: boolean;
}

export interface UpdateResult {
  readonly set: ReferenceSet;
  readonly outcome: 'updated' | 'unchanged';
  readonly snapshot_id: string;
  readonly revision: string;
  readonly rows: number;
  readonly skipped: readonly string[];
  /** Files left for another call, for want of time. */
  readonly remaining: number;
}

type Stored = Pick<ReferenceSnapshotsRow, 'snapshot_id' | 'revision' | 'n_rows'>;
type Taken = Omit<UpdateResult, 'remaining'>;

/** The same rows give the same checksum, in any order and however the file was saved. */
function checksumOf({ tables }: Content): string {
  const hash = createHash('sha256');
  for (const { table, rows } of tables) {
    hash.update(table);
    for (const row of rows.map((value) => JSON.stringify(value)).sort()) hash.update(row);
  }
  return hash.digest('hex');
}

const sizeOf = ({ tables }: Content): number => sumBy(tables, ({ rows }) => rows.length);

async function writeRows(db: Database, { tables }: Content, snapshot_id: string): Promise<void> {
  for (const { table, rows } of tables) {
    for (const some of chunk(rows, ROWS_PER_INSERT)) {
      const stamped = some.map((row) => ({ snapshot_id, ...row }));
      await db.insert(`${table}_snapshots`, stamped);
    }
  }
}

/** Readers find a snapshot's rows only through this record. Write it last, so that they see all of them or none. */
async function publish(db: Database, snapshot: Omit<ReferenceSnapshotsRow, 'row_version'>): Promise<void> {
  await db.insert('reference_snapshots', [{ ...snapshot, row_version: await takeVersion(db) }]);
}

async function take(
  { db, now }: Services,
  candidate: Candidate,
  { set, source, asOf, force = false }: UpdateOptions & { readonly source: string },
): Promise<Taken> {
  const validFrom = new Date((candidate.validFrom ?? asOf ?? now()) * 1000).toISOString();
  const exact = candidate.validFrom !== undefined;
  const [previous] = await db.query<Stored>(sql('reference/snapshot_in_force'), { set, time: validFrom, exact });
  const unchanged = ({ snapshot_id, revision, n_rows: rows }: Stored, skipped: readonly string[]): Taken => {
    return { set, outcome: 'unchanged', snapshot_id, revision, rows, skipped };
  };
  if (previous && previous.revision === candidate.revision) return unchanged(previous, []);

  const fetched = await candidate.load();
  if (sizeOf(fetched) === 0) throw new ReferenceRefused(`${source} has no rows of ${set}`);
  const content = set === 'fingerprints' ? await withOverlay(db, fetched) : fetched;
  const checksum = checksumOf(content);
  const snapshot_id = checksum.slice(0, ID_LENGTH);
  if (previous?.snapshot_id === snapshot_id) return unchanged(previous, content.skipped);
  const rows = sizeOf(content);
  if (previous && !force) for (const table of content.tables) await checkChange(db, table, previous.snapshot_id);

  const revision = candidate.revision ?? `sha256:${checksum}`;
  await writeRows(db, content, snapshot_id);
  await publish(db, { reference_set: set, valid_from: validFrom, snapshot_id, source, revision, n_rows: rows });
  return { set, outcome: 'updated', snapshot_id, revision, rows, skipped: content.skipped };
}

async function takeAll(services: Services, options: UpdateOptions): Promise<UpdateResult> {
  const { setting, candidates: list } = SETS[options.set];
  const source = options.source ?? services.config.reference[setting];
  const candidates = await list(await openSource(source), services.config.reference);
  const results = [];
  const refusals = [];
  for (const candidate of candidates) {
    if (results.length > 0 && services.secondsLeft() < SECONDS_PER_FILE) break;
    try {
      results.push(await take(services, candidate, { ...options, source }));
    } catch (error) {
      if (!(error instanceof ReferenceRefused)) throw error;
      refusals.push(error.message);
    }
  }
  const result = results.find(({ outcome }) => outcome === 'updated') ?? results[0];
  if (refusals.length > 0 || !result) throw new ReferenceRefused(refusals.join('\n'));
  return { ...result, remaining: candidates.length - results.length };
}

/** Fetches, validates and stores a set, and records the attempt for the health checks, however it ends. */
export async function updateReference(services: Services, options: UpdateOptions): Promise<UpdateResult> {
  const record = (check: object): Promise<void> =>
    services.db.insert('reference_checks', [{ reference_set: options.set, ...check }]);
  try {
    const result = await takeAll(services, options);
    await record({
      outcome: result.outcome,
      revision: result.revision,
      detail: result.skipped.slice(0, 20).join('\n'),
    });
    return result;
  } catch (error) {
    await record({ outcome: error instanceof ReferenceRefused ? 'refused' : 'unreachable', detail: messageOf(error) });
    throw error;
  }
}

/** Stores the current fingerprints with another overlay, as a snapshot that is not in force. A dry run can try it. */
export async function stageOverlay(db: Database, overlay: Overlay): Promise<Pick<Stored, 'snapshot_id' | 'n_rows'>> {
  const content = await withNewOverlay(db, overlay);
  const snapshot_id = checksumOf(content).slice(0, ID_LENGTH);
  await writeRows(db, content, snapshot_id);
  return { snapshot_id, n_rows: sizeOf(content) };
}

/** Replaces the overlay. Upstream is not asked, so its revision and the record of its checks stay as they are. */
export async function updateOverlay({ db, now }: Services, overlay: Overlay, asOf?: Seconds): Promise<UpdateResult> {
  const [current] = await db.query<ReferenceSnapshotsRow>(
    "SELECT * FROM reference_snapshots FINAL WHERE reference_set = 'fingerprints' ORDER BY valid_from DESC LIMIT 1",
  );
  const newest = current ? Date.parse(current.valid_from) : 0;
  if (asOf !== undefined && asOf * 1000 < newest)
    throw new UsageError(
      '--as-of is before the newest snapshot. Leave it out, and run `rescore --fingerprints current`',
    );
  const { snapshot_id, n_rows } = await stageOverlay(db, overlay);
  const { source = 'overlay', revision = '' } = current ?? {};
  const result = { set: 'fingerprints', snapshot_id, revision, rows: n_rows, skipped: [], remaining: 0 } as const;
  if (snapshot_id === current?.snapshot_id) return { ...result, outcome: 'unchanged' };
  const valid_from = new Date(Math.max((asOf ?? now()) * 1000, newest)).toISOString();
  await publish(db, { reference_set: 'fingerprints', valid_from, snapshot_id, source, revision, n_rows });
  return { ...result, outcome: 'updated' };
}
