import { pinSnapshot } from '../../ledger/snapshots.js';
import { type Database, takeVersion } from '../../platform/database/database.js';
import type { Scope } from '../../platform/scope.js';
import { coverageOf } from '../listing/selection.js';
import { CLOCK_BITS } from '../measurement/copy.js';
import type { ObjectRead, Stored } from './object-read.js';
import { retireOldRows } from './retire.js';
import type { RowBuffer } from './row-buffer.js';

/** Larger inserts make fewer parts and cost less for each row, but the engine needs several times their size. */
const FLUSH_BYTES = 48 * 1024 * 1024;
const FLUSH_REJECTIONS = 20_000;

export interface WriterOptions {
  readonly db: Database;
  readonly rows: RowBuffer;
  readonly scope: Scope;
  /** From the database's clock, taken before anything was read. */
  readonly version: number;
  /** The fingerprints to which the touched hours are pinned. Default: none are pinned. */
  readonly pin?: string;
}

/** Writes the rows and ledger entries of many objects together, in an order that is safe to interrupt at any point. */
export class Writer {
  readonly #options: WriterOptions;
  #finished: ObjectRead[] = [];
  #rejections = 0;

  constructor(options: WriterOptions) {
    this.#options = options;
  }

  get isFull(): boolean {
    return this.#options.rows.bytes >= FLUSH_BYTES || this.#rejections >= FLUSH_REJECTIONS;
  }

  add(read: ObjectRead, stored: Stored): void {
    const { rows, version } = this.#options;
    stored.observed.shared.row_version = String((stored.copy.rank << CLOCK_BITS) | BigInt(version));
    stored.observed.shared.source = read.sourceId;
    const { arrival_hour } = read.source;
    rows.add(stored.observed, { arrival_hour, read_id: read.id, entry: read.counts.n_read, read_version: version });
    read.store(stored);
  }

  finish(read: ObjectRead): void {
    this.#finished.push(read);
    this.#rejections += read.rejections.length;
  }

  /** `current` is the read that is under way, if there is one. */
  async flush(current?: ObjectRead): Promise<void> {
    const { db, rows, scope, version, pin } = this.#options;
    const finished = this.#finished.splice(0);
    const reads = current ? [...finished, current] : finished;
    this.#rejections = 0;

    // Hours are marked before their rows go in, so that they are stale even if nothing below happens.
    const intents = reads.flatMap((read) => read.takeIntents());
    await this.#recordHours(intents);
    if (pin !== undefined && intents.length > 0) {
      await pinSnapshot(db, {
        set: 'fingerprints',
        hours: [...new Set(intents.map((row) => row.start_hour))],
        snapshotId: pin,
      });
    }
    await rows.write();
    const rejections = reads.flatMap((read) => read.rejections.splice(0));
    await db.insert(
      'rejected_input',
      rejections.map((row) => ({ ...row, row_version: version })),
    );
    await retireOldRows(db, finished, version);
    await this.#recordHours(finished.flatMap((read) => read.hourRows()));

    // Which hours a file with no key covers is known only now.
    const unkeyed = finished.filter(({ source, status }) => source.arrival_hour === 0 && status !== 'failed');
    await db.insert(
      'ledger_listings',
      coverageOf([...new Set(unkeyed.flatMap((read) => [...read.arrivalHours]))], scope),
    );
    await db.insert(
      'ledger_ingests',
      finished.map((read) => read.ingestRow(version)),
    );
  }

  /** Each write takes a new version: of two overlapping reads, the one that wrote last must be the one seen. */
  async #recordHours(rows: readonly object[]): Promise<void> {
    if (rows.length === 0) return;
    const { db } = this.#options;
    const row_version = await takeVersion(db);
    await db.insert(
      'ledger_hours',
      rows.map((row) => ({ ...row, row_version })),
    );
  }
}
