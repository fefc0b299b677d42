import { createHash } from 'node:crypto';
import { readTimeline } from '../ledger/snapshots.js';
import { sql } from '../platform/assets.js';
import { takeVersion } from '../platform/database/database.js';
import { isTransient, messageOf, TransientError, UsageError } from '../platform/errors.js';
import type { OpenObject } from '../platform/object-store/object.js';
import type { Scope } from '../platform/scope.js';
import type { Services } from '../platform/services.js';
import { openReference } from './enrichment/reference.js';
import { leaveRoomForBuffers } from './heap.js';
import { Damage } from './limits.js';
import { Buckets } from './listing/buckets.js';
import { filterOf, type Source } from './listing/selection.js';
import { openEach } from './open-source.js';
import { type Reading, readObject } from './read-object.js';
import { type History, type PastRead, readHistory, recordObjects } from './store/history.js';
import { ObjectRead } from './store/object-read.js';
import { RowBuffer } from './store/row-buffer.js';
import { Writer } from './store/writer.js';

export interface IngestInput {
  readonly scope: Scope;
  readonly plan_id: string;
  readonly batch: number;
}

/** The totals of a whole batch, whichever attempt read each object. `read` is the sum of the four after it. */
export type IngestResult = Record<
  'objects' | 'damaged' | 'failed' | 'read' | 'ingested' | 'unsupported' | 'filtered' | 'rejected' | 'observations',
  number
>;

interface Batch extends Reading {
  readonly scope: Scope;
  readonly history: History;
  readonly version: number;
}

function totalsOf(reads: readonly PastRead[]): IngestResult {
  const sum = (count: (read: PastRead) => number | boolean): number =>
    reads.reduce((total, read) => total + Number(count(read)), 0);
  return {
    objects: reads.length,
    damaged: sum(({ status }) => status === 'damaged'),
    failed: sum(({ status }) => status === 'failed'),
    read: sum((read) => read.n_read),
    ingested: sum((read) => read.n_ingested),
    unsupported: sum((read) => read.n_unsupported),
    filtered: sum((read) => read.n_filtered),
    rejected: sum((read) => read.n_rejected),
    observations: sum((read) => read.n_observations),
  };
}

/**
 * The checksum by which a report's manifest identifies a file. If the file is unreadable, the read that follows reports why.
 */
async function sha256Of(object: OpenObject): Promise<string> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of object.read()) hash.update(chunk);
    return hash.digest('hex');
  } catch {
    return '';
  }
}

async function readSource(
  listed: Source,
  opening: Promise<OpenObject>,
  batch: Batch,
): Promise<{ read: ObjectRead; error: unknown }> {
  const { services, scope, history } = batch;
  const begin = (source: Source): ObjectRead =>
    new ObjectRead(source, filterOf(source, scope), history.readsOf(source));
  const opened = await opening.catch((error: unknown) => ({ error }));
  services.signal.throwIfAborted();
  if ('error' in opened) return { read: begin(listed), error: opened.error };
  try {
    // The object may have been replaced since it was listed. The ledger gets the content that is read.
    const read = begin({ ...listed, etag: opened.etag || listed.etag, size: opened.size });
    if (read.source.etag !== listed.etag)
      await recordObjects(services.db, [read.source], await takeVersion(services.db));
    if (!listed.location.startsWith('s3://')) read.sha256 = await sha256Of(opened);
    return { read, error: await readObject(opened, read, batch) };
  } finally {
    await opened.close();
  }
}

async function readSources(sources: readonly Source[], batch: Batch): Promise<PastRead[]> {
  const { services, writer, version } = batch;
  const buckets = new Buckets(services.config.archive, services.signal);
  const reads: PastRead[] = [];
  const transient: unknown[] = [];
  try {
    for await (const [source, opening] of openEach(sources, buckets)) {
      const { read, error } = await readSource(source, opening, batch);
      if (error !== undefined) {
        read.status = error instanceof Damage ? 'damaged' : 'failed';
        read.error = messageOf(error);
        services.logger.warn(`An object is ${read.status}`, { object_key: source.object_key, error });
      }
      if (isTransient(error)) transient.push(error);
      else services.progress({ stage: 'ingest', advance: source.size });
      writer.finish(read);
      reads.push(read.ingestRow(version));
      if (writer.isFull) await writer.flush();
    }
  } finally {
    await buckets.close();
  }
  await writer.flush();
  if (transient.length > 0) {
    const [cause] = transient;
    throw new TransientError(`${transient.length} objects could not be read for now: ${messageOf(cause)}`, { cause });
  }
  return reads;
}

/** Reads the objects of one batch that no earlier attempt has finished. */
export async function ingestBatch({ scope, plan_id, batch }: IngestInput, services: Services): Promise<IngestResult> {
  const { db } = services;
  const sources = await db.query<Source>(sql('observations/batch'), { plan_id, batch });
  if (sources.length === 0) throw new UsageError(`The plan ${plan_id} has no batch ${batch}. Start the run again`);
  const history = await readHistory(db, sources, { plan_id, batch });
  const settled = sources.flatMap((source) => history.settledBy(source, scope) ?? []);
  const pending = sources.filter((source) => !history.settledBy(source, scope));
  if (pending.length === 0) return totalsOf(settled);

  leaveRoomForBuffers();
  const isReingest = scope.reingest_before !== undefined;
  const version = await takeVersion(db);
  const pin = isReingest ? (await readTimeline(db, 'fingerprints')).current : undefined;
  const referenceFor = await openReference(db, pin);
  const writer = new Writer({ db, scope, version, pin, rows: await RowBuffer.open(db) });
  const reads = await readSources(pending, { services, scope, history, version, writer, referenceFor });
  return totalsOf([...settled, ...reads]);
}
