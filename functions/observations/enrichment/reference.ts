import { LRUCache } from 'lru-cache';
import {
  compileHttpMatcher,
  type HttpFingerprint,
  type HttpMatcher,
} from '../../../rules/fingerprints/http-matcher.js';
import { NO_SNAPSHOT, readNetinfo, readTimeline } from '../../ledger/snapshots.js';
import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import { type Seconds, startOfDay } from '../../platform/time.js';
import type { Measurement } from '../measurement/measurement.js';
import { Netinfo } from './netinfo.js';

export interface AsInfo {
  readonly org_name: string;
  readonly cc: string;
  readonly aut_name: string;
}

interface AsEntry extends AsInfo {
  readonly asn: number;
  readonly since: Seconds;
}

/** The reference data that applies to one measurement. */
export interface Reference {
  readonly matcher: HttpMatcher;
  readonly netinfo: Netinfo;
  readonly probeAs: AsInfo;
  readonly snapshots: { readonly fingerprints: string; readonly netinfo: string; readonly asnmeta: string };
}

/** AS names are fetched in ranges of this many numbers, since the whole map is large and most of it has no probes. */
const AS_RANGE = 8192;
const MIB = 1024 * 1024;

// Snapshot ids are digests of content, so these serve any database and outlive an invocation.
const matchers = new LRUCache<string, HttpMatcher>({ max: 8 });
const asRanges = new LRUCache<string, Map<number, AsEntry[]>>({ max: 64 });
const netinfos = new LRUCache<string, Netinfo>({
  maxSize: 256 * MIB,
  sizeCalculation: ({ bytes }) => Math.min(bytes + 16 * MIB, 128 * MIB),
});

async function cached<Value extends object>(
  cache: LRUCache<string, Value>,
  id: string,
  load: () => Promise<Value>,
): Promise<Value> {
  let value = cache.get(id);
  if (!value) cache.set(id, (value = await load()));
  return value;
}

async function asInfoOf(db: Database, snapshot_id: string, { probe_asn: asn, start }: Measurement): Promise<AsInfo> {
  if (asn === 0) return { org_name: 'Unknown', cc: 'ZZ', aut_name: '' };
  if (asn >= 64_512 && asn <= 65_535) return { org_name: 'Private use (RFC1930)', cc: 'ZZ', aut_name: '' };
  const from = Math.min(asn - (asn % AS_RANGE), 63 * AS_RANGE);
  const range = await cached(asRanges, `${snapshot_id} ${from}`, async () => {
    const entries = new Map<number, AsEntry[]>();
    const params = { snapshot_id, from, to: from < 63 * AS_RANGE ? from + AS_RANGE : 2 ** 32 };
    const rows = snapshot_id === NO_SNAPSHOT ? [] : await db.query<AsEntry>(sql('observations/asnmeta'), params);
    for (const row of rows) entries.set(row.asn, [...(entries.get(row.asn) ?? []), row]);
    return entries;
  });
  const history = range.get(asn) ?? [];
  return history.findLast(({ since }) => since <= start) ?? history[0] ?? { org_name: '', cc: '', aut_name: '' };
}

/** Reads which snapshots are in force when. `pinned` fingerprints apply to every hour in place of its own. */
export async function openReference(
  db: Database,
  pinned?: string,
): Promise<(measurement: Measurement) => Promise<Reference>> {
  const [fingerprints, netinfo, asnmeta] = await Promise.all([
    readTimeline(db, 'fingerprints'),
    readTimeline(db, 'netinfo'),
    readTimeline(db, 'asnmeta'),
  ]);
  return async (measurement) => {
    const snapshots = {
      fingerprints: pinned ?? fingerprints.at(measurement.start),
      netinfo: netinfo.at(startOfDay(measurement.start)),
      asnmeta: asnmeta.at(measurement.start),
    };
    return {
      snapshots,
      matcher: await cached(matchers, snapshots.fingerprints, async () => {
        const params = { snapshot_id: snapshots.fingerprints };
        return compileHttpMatcher(await db.query<HttpFingerprint>(sql('observations/http_fingerprints'), params));
      }),
      netinfo: await cached(netinfos, snapshots.netinfo, async () => {
        return new Netinfo(snapshots.netinfo === NO_SNAPSHOT ? undefined : await readNetinfo(db, snapshots.netinfo));
      }),
      probeAs: await asInfoOf(db, snapshots.asnmeta, measurement),
    };
  };
}
