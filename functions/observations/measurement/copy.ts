import { type ArchiveKey, compactTestName } from '../../platform/archive-key.js';
import type { MeasurementsRow } from '../../platform/rows/observations.js';
import { ALL_TIME, fromIso, type Seconds, startOfHour, toIso } from '../../platform/time.js';
import { envelopeOf } from '../formats/json.js';
import { idOf } from './identity.js';
import type { Measurement } from './measurement.js';
import { text } from './values.js';

/** The low bits of a row version are the database's clock, and the rest are the copy's rank. */
export const CLOCK_BITS = 53n;
const ARRIVAL_BITS = 52n;
const TIE_BITS = 20n;

const COLLECTOR_UID = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)\.(\d{1,6})_[A-Z]{2}_[\w-]+_[0-9a-f]+$/i;

/** What belongs to one copy of a measurement and not to its content. */
export interface Copy {
  readonly uid: string;
  readonly arrival: Seconds;
  readonly precision: MeasurementsRow['arrival_precision'];
  /** Whether the uid is the name of a post, which the uploader cannot choose. */
  readonly isCollectors: boolean;
  /** As in the post's envelope; else empty. */
  readonly is_verified: string;
  /** Of all the copies of a measurement, the one of highest rank is stored. */
  readonly rank: bigint;
}

export interface Origin {
  readonly key: ArchiveKey | undefined;
  /** The name of the post or file, without its folder and extension. */
  readonly name: string;
  readonly isPost: boolean;
  /** The uid that OONI gives to this entry of a legacy can. */
  readonly legacyUid: string | undefined;
}

/** The microsecond at which a collector received the measurement of this uid. */
function receiptOf(uid: string): number | undefined {
  const match = COLLECTOR_UID.exec(uid);
  if (!match) return undefined;
  const [, year, month, day, hour, minute, second, micros = ''] = match;
  const time = fromIso(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
  return time > 0 && time < ALL_TIME.to ? time * 1e6 + Number(micros.padEnd(6, '0')) : undefined;
}

function inventedUid({ id, start, probe_cc, test_name }: Measurement): string {
  return `${toIso(start).replace(/\D/g, '')}.000000_${probe_cc}_${compactTestName(test_name)}_${id}`;
}

export function copyOf(measurement: Measurement, { key, name, isPost, legacyUid }: Origin): Copy {
  const written = text(measurement.raw.measurement_uid)?.trim().slice(0, 128);
  const envelope = envelopeOf(measurement.raw);
  const named = receiptOf(name) === undefined ? undefined : name;
  const isCollectors = named !== undefined && (envelope !== undefined || isPost);
  const given = isCollectors ? named : written || (named ?? legacyUid);
  const claimed = given === undefined ? undefined : receiptOf(given);
  // The hour in a key comes from the collector, so it overrides the time in a uid, which the uploader may have written.
  const isBelied = !isCollectors && key?.layout === 'raw' && startOfHour((claimed ?? 0) / 1e6) !== key.arrivalHour;
  const receipt = isBelied ? undefined : claimed;
  const micros = receipt ?? (key?.arrivalHour ?? Math.floor(measurement.start)) * 1e6;
  const keyPrecision = key && (key.layout === 'raw' ? 'hour' : 'day');
  const precision = receipt === undefined ? (keyPrecision ?? 'unknown') : 'instant';
  const uid = given ?? inventedUid(measurement);

  // A real uid comes first, then a known arrival, then the earliest one. A hash of whatever else differs breaks ties.
  const standing = (given === undefined ? 0n : 2n) + (precision === 'unknown' ? 0n : 1n);
  const earliness = (1n << ARRIVAL_BITS) - 1n - BigInt(micros);
  const tie = BigInt(`0x${idOf([uid, precision, measurement.report_id, measurement.spelling]).slice(0, 5)}`);
  const rank = (((standing << ARRIVAL_BITS) | earliness) << TIE_BITS) | tie;
  return {
    uid,
    isCollectors,
    is_verified: envelope?.is_verified ?? '',
    arrival: Math.floor(micros / 1e6),
    precision,
    rank,
  };
}

const UID_KEY = '"measurement_uid"';

/** The uid in an entry that could not be parsed, if it shows one. */
export function uidWrittenIn(bytes: Buffer | null): string {
  const at = bytes?.indexOf(UID_KEY) ?? -1;
  const rest = at < 0 ? '' : (bytes?.toString('latin1', at + UID_KEY.length, at + 256) ?? '');
  return /^\s*:\s*"([\w.-]{1,128})"/.exec(rest)?.[1] ?? '';
}
