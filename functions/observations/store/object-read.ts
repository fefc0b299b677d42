import { PARSER_VERSION } from '../../ledger/objects.js';
import { NO_SNAPSHOT } from '../../ledger/snapshots.js';
import { sourceIdOf } from '../../ledger/source-id.js';
import type { LedgerHoursRow, LedgerIngestsRow, RejectedInputRow } from '../../platform/rows/objects.js';
import { type Seconds, startOfHour } from '../../platform/time.js';
import type { Reference } from '../enrichment/reference.js';
import type { Entry } from '../formats/entries.js';
import { LIMITS, type Rejection } from '../limits.js';
import type { Filter, Source } from '../listing/selection.js';
import type { Copy } from '../measurement/copy.js';
import { idOf } from '../measurement/identity.js';
import type { Measurement } from '../measurement/measurement.js';
import type { Observed } from '../observe.js';
import type { Counts, PastRead } from './history.js';

const DIGEST_RANGE = 2 ** 48;
/** Names beyond these are counted together, since anyone can invent them. */
const MAX_UNSUPPORTED_NAMES = 100;

type HourRow = Omit<LedgerHoursRow<Seconds>, 'row_version' | 'n_receipts' | 'is_dropped'>;

export interface Stored {
  readonly measurement: Measurement;
  readonly copy: Copy;
  readonly observed: Observed;
  readonly snapshots: Reference['snapshots'];
}

/** The counts and results of one read of one object, from which its ledger rows are made. */
export class ObjectRead {
  readonly source: Source;
  readonly filter: Filter;
  readonly earlier: readonly PastRead[];
  /** Identifies the key and ETag. */
  readonly sourceId: string;
  /** Identifies the key, ETag and filter. */
  readonly id: string;
  readonly counts: Counts = {
    n_read: 0,
    n_ingested: 0,
    n_unsupported: 0,
    n_filtered: 0,
    n_rejected: 0,
    n_observations: 0,
  };
  readonly arrivalHours = new Set<Seconds>();
  /** Not yet written. */
  readonly rejections: Omit<RejectedInputRow<Seconds>, 'row_version' | 'is_deleted'>[] = [];
  status: LedgerIngestsRow['status'];
  error = '';
  /** Of a file. An object in S3 has its ETag. */
  sha256 = '';
  readonly #hours = new Map<Seconds, HourRow>();
  readonly #unannounced = new Set<HourRow>();
  readonly #unsupported = new Map<string, number>();
  readonly #empty = new Map<string, number>();
  readonly #snapshots = new Set<string>();
  readonly #fingerprints = new Set<string>();
  readonly #firstDigest: number;

  constructor(source: Source, filter: Filter, earlier: readonly PastRead[]) {
    this.source = source;
    this.filter = filter;
    this.earlier = earlier;
    this.sourceId = sourceIdOf(source);
    this.id = idOf([this.sourceId, filter.name]);
    // After a loss, the same rows are written again. Their hours may have been scored without them, so the digests must
    // change.
    this.#firstDigest = (earlier.find(({ status }) => status === 'failed')?.row_version ?? 0) % DIGEST_RANGE;
    this.status = filter.name === '' ? 'done' : 'filtered';
    // This read may take rows away from the hours of an earlier one.
    for (const hour of earlier.flatMap(({ start_hours }) => start_hours))
      this.#hourRow(hour, source.arrival_hour || hour);
  }

  /** The start hours that this read or an earlier one touched. */
  get hours(): Seconds[] {
    return [...this.#hours.keys()].sort((one, other) => one - other);
  }

  #hourRow(start_hour: Seconds, arrival_hour: Seconds): HourRow {
    let row = this.#hours.get(start_hour);
    if (!row) {
      row = { start_hour, source_id: this.id, arrival_hour, n_measurements: 0, digest: this.#firstDigest };
      this.#hours.set(start_hour, row);
    }
    this.#unannounced.add(row);
    return row;
  }

  store({ measurement, copy, observed: { shared, web, control, middlebox }, snapshots }: Stored): void {
    this.counts.n_observations += web.length + control.length + middlebox.length;
    this.counts[shared.is_supported ? 'n_ingested' : 'n_unsupported']++;
    if (!shared.is_supported) {
      const isListed = this.#unsupported.has(measurement.test_name) || this.#unsupported.size < MAX_UNSUPPORTED_NAMES;
      const name = isListed ? measurement.test_name : '(others)';
      this.#unsupported.set(name, (this.#unsupported.get(name) ?? 0) + 1);
    }
    if (shared.is_supported && web.length + middlebox.length === 0)
      this.#empty.set(measurement.test_name, (this.#empty.get(measurement.test_name) ?? 0) + 1);
    this.#snapshots.add(snapshots.fingerprints).add(snapshots.netinfo).add(snapshots.asnmeta);
    if (web.some((row) => row.http_fingerprints)) this.#fingerprints.add(snapshots.fingerprints);

    const arrival = this.source.arrival_hour || startOfHour(copy.arrival);
    this.arrivalHours.add(arrival);
    const row = this.#hourRow(startOfHour(measurement.start), arrival);
    row.arrival_hour = row.n_measurements++ === 0 ? arrival : Math.min(row.arrival_hour, arrival);
    const digest = idOf([measurement.id, String(copy.rank), snapshots, PARSER_VERSION, shared.is_supported]);
    row.digest = (row.digest + parseInt(digest.slice(0, 12), 16)) % DIGEST_RANGE;
  }

  reject({ member, line }: Entry, { reason, message }: Rejection, measurement_uid: string): void {
    if (++this.counts.n_rejected > LIMITS.listedRejections) return;
    const { object_key, etag, arrival_hour } = this.source;
    this.rejections.push({
      object_key,
      etag,
      arrival_hour,
      member: member.slice(-512),
      line,
      cause: reason,
      detail: message,
      measurement_uid,
    });
  }

  /**
   * Ledger rows for the hours touched since the last call. Their digests match no finished read, which makes the hours stale.
   */
  takeIntents(): HourRow[] {
    const rows = [...this.#unannounced].map((row) => ({ ...row, digest: row.digest + DIGEST_RANGE }));
    this.#unannounced.clear();
    return rows;
  }

  hourRows(): (HourRow & { n_receipts: number })[] {
    return [...this.#hours.values()].map((row) => ({ ...row, n_receipts: row.n_measurements }));
  }

  ingestRow(row_version: number): LedgerIngestsRow<Seconds> {
    const { arrival_hour, object_key, etag, size } = this.source;
    return {
      arrival_hour,
      object_key,
      etag,
      size,
      sha256: this.sha256,
      filter: this.filter.name,
      read_id: this.id,
      status: this.status,
      error: this.error,
      ...this.counts,
      unsupported_tests: Object.fromEntries([...this.#unsupported].sort()),
      empty_tests: Object.fromEntries([...this.#empty].sort()),
      start_hours: this.hours,
      parser_version: PARSER_VERSION,
      snapshots: [...this.#snapshots].filter((id) => id !== NO_SNAPSHOT).sort(),
      fingerprint_snapshots: [...this.#fingerprints].sort(),
      row_version,
    };
  }
}
