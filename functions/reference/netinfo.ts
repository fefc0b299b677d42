import { gunzipSync } from 'node:zlib';
import { Reader } from 'mmdb-lib';
import { z } from 'zod';
import { messageOf } from '../platform/errors.js';
import { parseTime } from '../platform/time.js';
import { decode } from './csv.js';
import { MAX_BYTES } from './download.js';
import { type Candidate, type Content, ReferenceRefused } from './revision.js';
import { readRequired, type Source } from './sources.js';

const DATABASE_NAME = /^\d{8}-ip2country_as\.mmdb\.gz$/i;
const AS_MAP = 'all_as_org_map.json';
const CHUNK_BYTES = 3 * 2 ** 18;

async function readDatabase(source: Source, name: string): Promise<Content> {
  const bytes = await readRequired(source, name);
  try {
    const reader = new Reader(gunzipSync(bytes, { maxOutputLength: MAX_BYTES }));
    if (reader.metadata.nodeCount < 1) throw new Error('it has no networks');
    reader.get('8.8.8.8');
  } catch (error) {
    throw new ReferenceRefused(`${name} is not a gzipped MaxMind database: ${messageOf(error)}`, { cause: error });
  }
  const rows = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, chunk) => ({
    chunk,
    data: bytes.toString('base64', chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES),
  }));
  return { tables: [{ table: 'netinfo', rows, identity: [] }], skipped: [] };
}

/** Each dated database is a snapshot of its own. From a remote source only the newest `limit` are taken. */
export async function netinfoCandidates(source: Source, limit: number): Promise<Candidate[]> {
  const names = [...new Set(await source.list())]
    .filter((name) => DATABASE_NAME.test(name))
    .sort()
    .reverse();
  if (names.length === 0)
    throw new ReferenceRefused(`${source.location} lists no file named like 20240101-ip2country_as.mmdb.gz`);
  return names.slice(0, source.isLocal ? undefined : limit).map((name) => ({
    revision: source.revisionOf(name),
    validFrom: parseTime(name.slice(0, 8)),
    load: () => readDatabase(source, name),
  }));
}

const field = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const day = z.coerce.string().regex(/^\d{4}-?\d\d-?\d\d$/, 'must be a date like 20240101');
const asMapSchema = z.record(
  z.string().regex(/^\d{1,10}$/),
  z.array(z.tuple([field, field, day, field, field], z.unknown())),
);

async function readAsMap(source: Source): Promise<Content> {
  const text = decode(AS_MAP, await readRequired(source, AS_MAP));
  let map: z.output<typeof asMapSchema>;
  try {
    map = asMapSchema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw new ReferenceRefused(
      `${AS_MAP}: ${issue ? `at ${issue.path.join('.')}: ${issue.message}` : messageOf(error)}`,
    );
  }
  const rows = Object.entries(map).flatMap(([asn, entries]) => {
    // If a day has two entries, the later one is used.
    const byDay = new Map(entries.map((entry) => [entry[2].replace(/^(\d{4})-?(\d\d)-?/, '$1-$2-'), entry]));
    return [...byDay].map(([changed, [org_name, cc, , aut_name, source]]) => ({
      asn: Number(asn),
      org_name,
      cc,
      changed,
      aut_name,
      source,
    }));
  });
  return { tables: [{ table: 'asnmeta', rows, identity: ['asn'] }], skipped: [] };
}

export async function asnmetaCandidates(source: Source): Promise<Candidate[]> {
  return [{ revision: source.revisionOf(AS_MAP), load: () => readAsMap(source) }];
}
