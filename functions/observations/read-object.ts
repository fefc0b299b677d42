import { createHash } from 'node:crypto';
import { basename } from 'node:path/posix';
import { parseArchiveKey } from '../platform/archive-key.js';
import type { OpenObject } from '../platform/object-store/object.js';
import type { Services } from '../platform/services.js';
import { toIso } from '../platform/time.js';
import type { Reference } from './enrichment/reference.js';
import { type Entry, readEntries } from './formats/entries.js';
import { Damage, LIMITS, Rejection } from './limits.js';
import { copyOf, uidWrittenIn } from './measurement/copy.js';
import { dated } from './measurement/dating.js';
import { type Measurement, readMeasurement } from './measurement/measurement.js';
import { observe } from './observe.js';
import type { ObjectRead } from './store/object-read.js';
import type { Writer } from './store/writer.js';

export interface Reading {
  readonly services: Services;
  readonly writer: Writer;
  referenceFor(measurement: Measurement): Promise<Reference>;
}

/** The uid that OONI's API and Explorer have for an entry of a can. */
function legacyUidOf({ isLegacy, bytes }: Entry, { start }: Measurement): string | undefined {
  if (!isLegacy || !bytes) return undefined;
  const digest = createHash('shake128', { outputLength: 15 }).update(bytes).digest('hex');
  return `01${toIso(start).slice(0, 10).replaceAll('-', '')}${digest}`;
}

/** Runs a pure step. Any exception, even from a bug of ours, rejects only this entry. */
function attempt<Result>(step: () => Result, { logger }: Services): Result | Rejection {
  try {
    return step();
  } catch (error) {
    if (error instanceof Rejection) return error;
    logger.error('An entry broke the parser', { error });
    return new Rejection(
      'parser_error',
      `It broke the parser with ${error instanceof Error ? error.name : 'an error'}`,
    );
  }
}

/**
 * Reads an object into the writer, and returns the error that interrupted its bytes, if any. It throws only errors of
 * the database or the abort signal, which concern the whole batch.
 */
export async function readObject(object: OpenObject, read: ObjectRead, reading: Reading): Promise<unknown> {
  const { services, writer, referenceFor } = reading;
  const { object_key } = read.source;
  const key = parseArchiveKey(object_key);

  /** Gives the rejection, if there is one, and the entry's uid as far as it is known. */
  async function take(entry: Entry): Promise<[Rejection, string] | undefined> {
    const written = attempt(() => readMeasurement(entry.parse()), services);
    const [, name = '', extension] =
      /^(.*)\.(post|json)$/i.exec(basename((entry.member || object_key).slice(-256))) ?? [];
    const isPost = extension?.toLowerCase() === 'post';
    if (written instanceof Rejection) return [written, isPost ? '' : uidWrittenIn(entry.bytes)];
    const copy = copyOf(written, { key, name, isPost, legacyUid: legacyUidOf(entry, written) });
    if (!read.filter.accepts(written, copy.arrival)) return void read.counts.n_filtered++;
    const measurement = attempt(() => dated(written, copy, Math.max(services.now(), key?.arrivalHour ?? 0)), services);
    if (measurement instanceof Rejection) return [measurement, copy.uid];
    const reference = await referenceFor(measurement);
    const observed = attempt(() => observe(measurement, copy, reference), services);
    if (observed instanceof Rejection) return [observed, copy.uid];
    writer.add(read, { measurement, copy, observed, snapshots: reference.snapshots });
    return undefined;
  }

  const entries = readEntries(object);
  try {
    for (let rejectedInRow = 0; rejectedInRow < LIMITS.rejectionsInRow;) {
      const next = await entries.next().catch((error: unknown) => ({ error }));
      services.signal.throwIfAborted();
      if ('error' in next) return next.error;
      if (next.done) return undefined;
      read.counts.n_read++;
      const rejection = await take(next.value);
      if (rejection) read.reject(next.value, ...rejection);
      rejectedInRow = rejection ? rejectedInRow + 1 : 0;
      if (writer.isFull) await writer.flush(read);
    }
    return new Damage(`It was given up after ${LIMITS.rejectionsInRow} rejected entries in a row`);
  } finally {
    await entries.return(undefined);
  }
}
