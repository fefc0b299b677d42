import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import { scratchFolder } from './services.js';

export function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const COLUMNS = [
  'name',
  'scope',
  'other_names',
  'location_found',
  'pattern_type',
  'pattern',
  'confidence_no_fp',
  'expected_countries',
  'source',
  'exp_url',
  'notes',
];

/** The two fingerprint files: `count` made-up rows in each, then the given ones. */
export function fingerprintFiles({ count = 3, dns = [] as object[], http = [] as object[] } = {}) {
  const common = { scope: 'isp', confidence_no_fp: 5, expected_countries: 'XA' };
  const csv = (base: object, pattern: (index: number) => string, extra: object[]) =>
    stringify(
      [...Array.from({ length: count }, (_, index) => ({ pattern: pattern(index) })), ...extra].map((row, index) => ({
        name: `made.${index}`,
        ...common,
        ...base,
        ...row,
      })),
      { header: true, columns: COLUMNS },
    );
  return {
    'fingerprints_dns.csv': csv({ location_found: 'dns', pattern_type: 'full' }, (index) => `203.0.113.${index}`, dns),
    'fingerprints_http.csv': csv(
      { location_found: 'body', pattern_type: 'contains' },
      (index) => `Blocked by order no. ${index}.`,
      http,
    ),
  };
}

/** A MaxMind database of one node, which knows no address. A value's first byte has its type in three bits, and its size. */
function emptyNetinfo() {
  const fields = { node_count: 1, record_size: 24, ip_version: 6, binary_format_major_version: 2, build_epoch: 1 };
  const entries = Object.entries(fields).flatMap(([name, value]) => [
    0x40 + name.length,
    ...Buffer.from(name),
    0xa1,
    value,
  ]);
  const [tree, marker] = [[0, 0, 1, 0, 0, 1, ...Buffer.alloc(16)], Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1')];
  return gzipSync(Buffer.from([...tree, ...marker, 0xe0 + Object.keys(fields).length, ...entries]));
}

/** The files of all four sets, as one web folder has them. Its index is under the empty name. */
export function referenceFiles(day: string): Record<string, string | Uint8Array> {
  const netinfo = `${day.replaceAll('-', '')}-ip2country_as.mmdb.gz`;
  return {
    ...fingerprintFiles(),
    'global.csv': 'url,category_code\nhttps://news.example/,NEWS\n',
    'all_as_org_map.json': JSON.stringify({ 64496: [['Example', 'XA', '20240101', 'EXAMPLE', 'TEST']] }),
    [netinfo]: emptyNetinfo(),
    '': `<a href="global.csv">list</a><a href="${netinfo}">database</a>`,
  };
}
