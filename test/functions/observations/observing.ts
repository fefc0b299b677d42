import { Netinfo } from '../../../functions/observations/enrichment/netinfo.js';
import { readEntries } from '../../../functions/observations/formats/entries.js';
import { parseEntry } from '../../../functions/observations/formats/json.js';
import { Damage, Rejection } from '../../../functions/observations/limits.js';
import { copyOf } from '../../../functions/observations/measurement/copy.js';
import { readMeasurement } from '../../../functions/observations/measurement/measurement.js';
import { observe } from '../../../functions/observations/observe.js';
import { compileHttpMatcher } from '../../../rules/fingerprints/http-matcher.js';

const reference = {
  matcher: compileHttpMatcher([
    { name: 'page', location_found: 'body', pattern_type: 'contains', pattern: 'Blocked by order' },
  ]),
  netinfo: new Netinfo(),
  probeAs: { org_name: '', cc: '', aut_name: '' },
  snapshots: { fingerprints: '', netinfo: '', asnmeta: '' },
};

/** The rows of a measurement, with no database. */
export function rowsOf(raw: unknown) {
  const measurement = readMeasurement(parseEntry(Buffer.from(JSON.stringify(raw))));
  return observe(measurement, copyOf(measurement, { key: undefined, name: '', legacyUid: undefined }), reference);
}

/** Reads an object that arrives in chunks. Any error but a rejection or damage is thrown. */
export async function readAll(content: Buffer | string, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  async function* read() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  const result = {
    measurements: [] as ReturnType<typeof readMeasurement>[],
    ids: [] as string[],
    rejected: [] as [number, string][],
    damage: '',
  };
  try {
    for await (const entry of readEntries({ read, size: bytes.length })) {
      try {
        result.measurements.push(readMeasurement(entry.parse()));
        result.ids.push(result.measurements.at(-1)!.id);
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        result.rejected.push([entry.line, error.reason]);
      }
    }
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    result.damage = error.message;
  }
  return result;
}
