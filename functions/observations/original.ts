// The one module of this job that another imports: only tier 1 can read the archive's formats, and the API serves from it.
import { parseArchiveKey } from '../platform/archive-key.js';
import type { Config } from '../platform/config-schema.js';
import { type Entry, readEntries } from './formats/entries.js';
import { Damage, Rejection } from './limits.js';
import { Buckets, bucketOfKey } from './listing/buckets.js';
import { type Measurement, readMeasurement } from './measurement/measurement.js';
import { scrubberOf } from './measurement/scrub.js';
import { isFields } from './measurement/values.js';
import { openLocation } from './open-source.js';

export interface Sought {
  readonly object_key: string;
  /** Empty if the ledger did not record it. */
  readonly location: string;
  readonly measurement_id: string;
  readonly measurement_uid: string;
  readonly report_id: string;
}

/** What today's probes write in place of their address. */
const NO_ADDRESS = '127.0.0.1';

/** As JSON, without the probe's address or identifier in any value, key or binary body. */
function published(measurement: Measurement, uid: string): string {
  const scrub = scrubberOf(measurement);
  const clean = (text: string): string => scrub({ text }).text;
  return JSON.stringify(
    { ...measurement.raw, measurement_uid: measurement.raw.measurement_uid && uid },
    (key, value: unknown) => {
      if (key === 'probe_id') return undefined;
      if (key === 'probe_ip') return NO_ADDRESS;
      if (typeof value === 'string') return clean(value);
      if (!isFields(value)) return value;
      const renamed = Object.fromEntries(Object.entries(value).map(([name, inner]) => [clean(name), inner]));
      if (value.format !== 'base64' || typeof value.data !== 'string') return renamed;
      const bytes = Buffer.from(value.data, 'base64').toString('latin1');
      const cleaned = clean(bytes);
      return cleaned === bytes ? renamed : { ...renamed, data: Buffer.from(cleaned, 'latin1').toString('base64') };
    },
  );
}

function measurementOf(entry: Entry, { report_id }: Sought): Measurement | undefined {
  // Looking for the report's id is far cheaper than parsing. An entry of a YAML report does not hold it.
  if (!entry.isLegacy && /^[\w-]+$/.test(report_id) && !entry.bytes?.includes(report_id)) return undefined;
  try {
    return readMeasurement(entry.parse());
  } catch (error) {
    if (error instanceof Rejection) return undefined;
    throw error;
  }
}

function isGone(error: unknown): boolean {
  const { name, code } = error as NodeJS.ErrnoException;
  return error instanceof Damage || name === 'NoSuchKey' || code === 'ENOENT' || code === 'ENOTDIR';
}

/** A measurement as it was uploaded and may be published, or nothing if its object is gone or no longer holds it. */
export async function readOriginal(
  sought: Sought,
  archive: Config['archive'],
  signal: AbortSignal,
): Promise<string | undefined> {
  signal.throwIfAborted();
  const key = parseArchiveKey(sought.object_key);
  const location = sought.location || (key ? `s3://${bucketOfKey(key, archive)}/${key.key}` : sought.object_key);
  const buckets = new Buckets(archive, signal);
  try {
    const object = await openLocation(location, buckets);
    try {
      for await (const entry of readEntries(object)) {
        signal.throwIfAborted();
        const measurement = measurementOf(entry, sought);
        if (measurement?.id === sought.measurement_id) return published(measurement, sought.measurement_uid);
      }
    } finally {
      await object.close();
    }
  } catch (error) {
    if (!isGone(error)) throw error;
  } finally {
    await buckets.close();
  }
  return undefined;
}
